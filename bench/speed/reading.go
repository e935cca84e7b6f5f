package main

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// The goals of sim read.
const (
	readingOverOther = 0.33
	readingMiB       = 100
)

// loggedPerGiB is about how many bytes of log the run below writes for each GiB that it allocates.
const loggedPerGiB = 4_450_000

// writeLog makes the log of one run, with a version that GCViewer accepts.
func (b *bench) writeLog(ctx context.Context, megabytes int) (string, error) {
	path := filepath.Join(b.scratch, fmt.Sprintf("%dMB.xml", megabytes))
	workload := fmt.Sprintf("lifetimes:mean=16k,size=512,total=%dm", megabytes*1_000_000*1024/loggedPerGiB)
	writer := command{path: b.sim, args: []string{
		"-boot-heap", "-workload", workload, "-Xms8m", "-Xmx8m", "-Xmn1m", "-Xgcthreads1",
		"-log", path, "-log-version", "R28_Java8_heapsim", "-json",
	}}
	if _, err := writer.measure(ctx); err != nil {
		return "", err
	}
	written, err := os.Stat(path)
	if err == nil && written.Size() < int64(megabytes)*1_000_000 {
		err = fmt.Errorf("the log has %d bytes, short of %d MB: lower loggedPerGiB", written.Size(), megabytes)
	}
	return path, err
}

func checkReading(ctx context.Context, b *bench) error {
	small, err := b.writeLog(ctx, 20)
	if err != nil {
		return err
	}
	large, err := b.writeLog(ctx, 200)
	if err != nil {
		return err
	}
	commands := []command{
		{path: b.sim, args: []string{"read", small, "-json"}},
		{path: b.sim, args: []string{"read", large, "-json"}},
	}
	if words := strings.Fields(strings.ReplaceAll(b.otherReader, "LOG", large)); len(words) > 0 {
		commands = append(commands, command{path: words[0], args: words[1:]})
	}
	took, err := b.least(ctx, commands...)
	if err != nil {
		return err
	}
	size, err := checkAllRead(large, took[1])
	if err != nil {
		return err
	}
	if len(took) > 2 {
		b.compareTime("sim read / the other reader", took[1].cpu, took[2].cpu, readingOverOther)
	} else {
		b.skip("sim read / the other reader", "-reader names none")
	}
	b.judgeMiB("peak memory in MiB", took[1].peak, readingMiB, fmt.Sprintf("a log of %d MB", size/1_000_000))
	b.compareMemory("memory for ten times the log", took[1].peak, took[0].peak, sameMemory)
	return nil
}

// checkAllRead makes sure that the time is that of reading every pause, and returns the log's size.
func checkAllRead(path string, took cost) (size int, err error) {
	summary, err := took.summary()
	if err != nil {
		return 0, err
	}
	pauses := 0
	err = eachLine(path, func(line []byte) {
		size += len(line) + len("\n")
		pauses += bytes.Count(line, []byte("<exclusive-end "))
	})
	if err == nil && uint64(pauses) != summary.Pauses {
		err = fmt.Errorf("sim read found %d of %d pauses", summary.Pauses, pauses)
	}
	return size, err
}
