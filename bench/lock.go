package bench

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// This file makes sweeps in one folder take turns. The system frees a lock when its process dies.

const (
	lockName = ".lock"
	// lockPolling is how often a sweep that waits asks again.
	lockPolling = 20 * time.Millisecond
	// quietWait is how long it waits before it says so. Shards that start together wait for less.
	quietWait = 2 * time.Second
)

// enter opens a folder to write in, and makes it the experiment's. The caller must unlock the result.
// A whole sweep or a merge keeps the folder's lock. A shard swaps it for one of its own, so that other shards can come in.
func (e *Experiment) enter(ctx context.Context, dir string, m *manifest, shard Shard) (*folder, *flock.Flock, error) {
	if _, err := openFor(dir, m); err != nil { // a folder that is refused gets no lock file
		return nil, nil, err
	}
	whole, err := e.lock(ctx, dir, lockName)
	if err != nil {
		return nil, nil, err
	}
	f, err := openFor(dir, m)
	if err == nil {
		f.shard = shard
		err = f.claim(m)
	}
	if err == nil && shard.Count == 0 {
		return f, whole, nil
	}
	if err := errors.Join(err, whole.Unlock()); err != nil {
		return nil, nil, err
	}
	// The lock's file is also the note that this shard was started here.
	own, err := e.lock(ctx, dir, filepath.Join(shardsFolder, fmt.Sprintf(shardName, shard.Index, shard.Count)))
	return f, own, err
}

// lock waits until it has the named lock of the folder, or until ctx ends.
func (e *Experiment) lock(ctx context.Context, dir, name string) (*flock.Flock, error) {
	path := filepath.Join(dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return nil, err
	}
	lock := flock.New(path, flock.SetPermissions(0o666))
	quiet, cancel := context.WithTimeout(ctx, quietWait)
	defer cancel()
	_, err := lock.TryLockContext(quiet, lockPolling)
	if errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil {
		e.warn("waiting for another sweep or merge in " + dir)
		_, err = lock.TryLockContext(ctx, lockPolling)
	}
	if err != nil {
		return nil, fmt.Errorf("locking %s: %w", path, err)
	}
	return lock, nil
}
