# `make bench` times the release build against its targets; see docs/performance.md.

BENCH_OBJECTS := $(call objects,release,$(wildcard tests/bench/*.c))

$(BUILD)/bench: $(BENCH_OBJECTS) $(RELEASE_OBJECTS)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(PROJECT_LIBS)

.PHONY: bench
bench: $(BUILD)/bench $(BUILD)/bankviz
	@$(BUILD)/bench $(BUILD)/bankviz $(BUILD)/bench-requests.txt $(ONLY)
