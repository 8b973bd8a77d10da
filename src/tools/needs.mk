# One look at the machine, before anything is built, for all the goals on the command line.

JOBS_test := test
JOBS_lint := test lint
JOBS_format := lint
JOBS_fuzz := fuzz
JOBS_deb := deb
JOBS_check-install := deb shells
NEEDED_JOBS := build $(foreach goal,$(MAKECMDGOALS),$(JOBS_$(goal)))

# Plain `make` and `make install` only say what is missing: packagers run them.
NEEDS_MODE := $(if $(filter-out all install $(BUILD)/%,$(MAKECMDGOALS)),install,check)

.PHONY: needs
needs:
	@CC='$(CC)' PKG_CONFIG='$(PKG_CONFIG)' sh src/tools/needs.sh $(NEEDS_MODE) $(NEEDED_JOBS)
