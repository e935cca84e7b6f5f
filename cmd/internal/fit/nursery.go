package fit

// Nursery returns the least and the most that the log shows of gencon's nursery or of balanced's eden.
// Both are 0 under another policy.
func (y *History) Nursery() (least, most uint64) {
	least, most = nurserySizes(y) // the first size is the least that the VM allows
	for i := range y.collections {
		if eden := y.collections[i].before.EdenTotalBytes; eden > 0 {
			if least == 0 || eden < least {
				least = eden
			}
			most = max(most, eden)
		}
	}
	return least, most
}
