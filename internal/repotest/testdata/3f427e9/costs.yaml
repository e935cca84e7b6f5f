# The cost model. Change or drop any line, and pass the file to -costs.
version: 1
allocateObject: 25ns         # measured, per object allocated, with the program's loads and stores
allocateByte: 32ps           # measured, per byte allocated
allocateSlow: 42ns           # measured, per allocation that takes a new TLH or goes round it
writeBarrier: 3ns            # estimated, per store that leaves the barrier's fast path
readBarrier: 10ns            # estimated, per load that leaves the barrier's fast path
pauseFixed: 1500ns           # measured, per pause
collectionFixed: 24us        # measured, per collection or increment
exclusiveRequest: 1us        # estimated, per request to collect, before other threads see it
safepointReply: 2us          # estimated, per running thread, from its poll to its halt
parallelThread: 5us          # estimated, per extra GC thread woken for a phase
rootSlot: 5ns                # estimated, per root scanned
rootThread: 500ns            # estimated, per thread whose stack is scanned
scavengeFixed: 1800ns        # measured, per scavenge or copy-forward
scavengeObject: 33ns         # measured, per object copied
scavengeByte: 130ps          # measured, per byte copied
scavengeRemembered: 335ns    # measured, per remembered object scanned
markFixed: 470ns             # measured, per mark
markHeapMiB: 630ns           # measured, per MiB of heap whose mark map is cleared
markObject: 11ns             # measured, per object marked
markByte: 4ps                # measured, per byte marked
sweepFixed: 2200ns           # measured, per sweep
sweepHeapMiB: 1800ns         # measured, per MiB swept
sweepLiveMiB: 12300ns        # measured, per live MiB swept
sweepCell: 1ns               # estimated, per cell of a size-class region swept
compactFixed: 2100ns         # measured, per compaction
compactHeapMiB: 100ns        # measured, per MiB of heap compacted
compactLiveObject: 17ns      # measured, per live object fixed up
compactMovedObject: 22ns     # measured, per object moved
compactMovedByte: 110ps      # measured, per byte moved
cardHeapMiB: 410ns           # measured, per MiB of heap whose cards are read
cardDirty: 330ns             # measured, per dirty card cleaned
cardByte: 16ps               # measured, per byte traced from cards
cardListed: 5ns              # estimated, per card-list entry processed
rememberedScanFixed: 830ns   # measured, per final remembered-set scan
rememberedScanObject: 12ns   # measured, per object in that scan
rememberedScanByte: 43ps     # measured, per byte traced in that scan
resizeFixed: 10us            # estimated, per heap resize
resizeMiB: 1us               # estimated, per MiB committed or released
walkObject: 10ns             # estimated, per object passed in a heap walk
clearable: 20ns              # estimated, per reference or finalizable object judged
finalizerJob: 200ns          # estimated, per job taken by the finalizer thread
unloadFixed: 5us             # estimated, per step of a class-unloading phase
unloadCandidate: 50ns        # estimated, per class or loader examined
unloadClass: 2us             # estimated, per dead class or loader, in each of two steps
interruptCompilation: 500us  # estimated, per wait for an interrupted compilation
