package site

func addLog(*maker) error { return nil }
