package site

func addLessons(*maker) error { return nil }
