package site

func addSketch(*maker) error { return nil }
