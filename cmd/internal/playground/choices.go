package playground

import (
	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/internal/units"
)

// Offer is what the page lets a student choose from. Its shape is described in the site's playground.d.ts.
type Offer struct {
	Collectors []collectorChoice `json:"collectors"`
	Workloads  []workloadChoice  `json:"workloads"`
	Scenarios  []scenarioChoice  `json:"scenarios"`
}

type choice struct {
	Name    string `json:"name"`
	Summary string `json:"summary"`
}

type collectorChoice struct {
	choice
	Generational bool `json:"generational"`
}

type workloadChoice struct {
	choice
	Heap uint64 `json:"heap"`
	// Live and Rate are nil, and WorkKey is "", if the workload has no such setting.
	Live    *amount `json:"live"`
	Rate    *amount `json:"rate"`
	WorkKey string  `json:"workKey"`
}

// amount is where a slider starts, and the least that the workload takes.
type amount struct {
	Start uint64 `json:"start"`
	Least uint64 `json:"least"`
}

type scenarioChoice struct {
	choice
	Collector string `json:"collector"`
}

// Choices are what the page offers, with the given collectors beside the built-in ones.
func Choices(collectors []heapsim.Collector) Offer {
	var offer Offer
	for _, c := range heapsim.Collectors(collectors...) {
		offer.Collectors = append(offer.Collectors, collectorChoice{choice{c.Name, c.Summary}, c.Generational})
	}
	for _, p := range programs() {
		offer.Workloads = append(offer.Workloads, p.choice())
	}
	for _, s := range heapsim.Scenarios() {
		offer.Scenarios = append(offer.Scenarios, scenarioChoice{choice{s.Name, s.Summary}, s.Collector})
	}
	return offer
}

func (p program) choice() workloadChoice {
	c := workloadChoice{choice: choice{p.Name, p.Summary}, Heap: p.heap, WorkKey: p.workKey}
	if p.LiveKey != "" {
		c.Live = &amount{p.live, sizeOf(p.key(p.LiveKey).Min)}
	}
	if p.RateKey != "" {
		c.Rate = &amount{sizeOf(p.key(p.RateKey).Default), sizeOf(p.key(p.RateKey).Min)}
	}
	return c
}

// sizeOf reads a size that the simulator wrote. It is 0 if there is none.
func sizeOf(text string) uint64 {
	bytes, _ := units.ParseSize(text)
	return bytes
}
