# make install, uninstall, dist and deb.

PREFIX ?= /usr/local
# Not every shell expands the ~ in PREFIX=~/.local.
override PREFIX := $(patsubst ~/%,$(HOME)/%,$(PREFIX))
BINDIR ?= $(PREFIX)/bin
DATADIR ?= $(PREFIX)/share
MANDIR ?= $(DATADIR)/man
DOCDIR ?= $(DATADIR)/doc/bankviz
BASH_COMPLETION_DIR ?= $(DATADIR)/bash-completion/completions
ZSH_COMPLETION_DIR ?= $(DATADIR)/zsh/site-functions
FISH_COMPLETION_DIR ?= $(DATADIR)/fish/vendor_completions.d

VERSION := $(shell sed -n 's/.*BANKVIZ_VERSION "\(.*\)"/\1/p' src/base/version.h)
MANUAL := README.md LICENSE $(wildcard docs/*.md docs/*.json docs/images/*)
DESCRIPTIONS := $(addprefix $(BUILD)/bankviz.,1 bash zsh fish)

.PHONY: install uninstall dist deb check-install

# The program writes its own man page and completions, from its tables of commands and flags.
# When cross-compiling, name a bankviz that runs here.
NATIVE_BANKVIZ ?= $(BUILD)/bankviz
$(BUILD)/bankviz.1: $(BUILD)/bankviz
	$(NATIVE_BANKVIZ) manual >$@.tmp && mv $@.tmp $@

$(BUILD)/bankviz.%sh: $(BUILD)/bankviz
	$(NATIVE_BANKVIZ) completions $*sh >$@.tmp && mv $@.tmp $@

# Calls the function $(1) with the mode, source and destination of each installed file.
define each_installed
$(call $(1),755,$(BUILD)/bankviz,$(BINDIR)/bankviz)
$(call $(1),644,$(BUILD)/bankviz.1,$(MANDIR)/man1/bankviz.1)
$(call $(1),644,$(BUILD)/bankviz.bash,$(BASH_COMPLETION_DIR)/bankviz)
$(call $(1),644,$(BUILD)/bankviz.zsh,$(ZSH_COMPLETION_DIR)/_bankviz)
$(call $(1),644,$(BUILD)/bankviz.fish,$(FISH_COMPLETION_DIR)/bankviz.fish)
$(call $(1),644,docs/scenario.schema.json,$(DATADIR)/bankviz/scenario.schema.json)
@for f in $(filter %.yaml,$(ASSETS)); do $(call $(1),644,$$f,$(DATADIR)/bankviz/$$f) || exit; done
@for f in $(MANUAL); do $(call $(1),644,$$f,$(DOCDIR)/$$f) || exit; done
endef
put_file = (umask 022 && mkdir -p "$$(dirname "$(DESTDIR)$(3)")") && install -m $(1) $(2) "$(DESTDIR)$(3)"
remove_file = rm -f "$(DESTDIR)$(3)"

install: all $(DESCRIPTIONS)
	$(call each_installed,put_file)

# Our own folders go too, unless someone has put files in them.
uninstall:
	$(call each_installed,remove_file)
	@find "$(DESTDIR)$(DATADIR)/bankviz" "$(DESTDIR)$(DOCDIR)" -depth -type d \
		-exec rmdir {} \; 2>/dev/null || true

# From the files themselves, so that it works in an unpacked tarball too.
RELEASE := bankviz-$(VERSION)
dist:
	rm -rf $(BUILD)/dist && mkdir -p $(BUILD)/dist/$(RELEASE)
	cp -R Makefile README.md LICENSE .ci .clang-format .clang-tidy .gitignore \
		docs scenarios src tests themes $(BUILD)/dist/$(RELEASE)
	tar -C $(BUILD)/dist --owner=0 --group=0 -czf $(BUILD)/$(RELEASE).tar.gz $(RELEASE)
	rm -rf $(BUILD)/dist

deb: all $(DESCRIPTIONS)
	rm -rf $(BUILD)/deb
	$(MAKE) -s install DESTDIR=$(BUILD)/deb/root PREFIX=/usr \
		ZSH_COMPLETION_DIR=/usr/share/zsh/vendor-completions
	sh src/tools/deb.sh $(BUILD)/deb $(VERSION) $(BUILD)

check-install: dist deb
	MAKE='$(MAKE)' sh tests/install/check.sh $(BUILD) $(VERSION)
