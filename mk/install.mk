# The kit keeps its layout under lib/roofline, where the command looks for its parts.

ROOT = $(DESTDIR)$(PREFIX)
KIT = $(ROOT)/lib/roofline
# src/ and tests/vliw go too: programs are built from parts of them, and the rest is held to kit.sha256.
KIT_FILES = roofline kit.sha256 $(MEASURE) $(GPU_RUNNER) common src tests/vliw docs README.md LICENSE \
    mk/detect_arch.sh exercises/track solutions/track exercises/vliw solutions/vliw exercises/lessons exercises/concepts \
    exercises/profiles solutions/profiles \
    $(wildcard exercises/*.md solutions/*.md solutions/*.svg devices/*.ceilings) \
    $(shell find cpu cuda hip -name '*.h')
INSTALLED := bin/roofline include/roofline.h lib/libroofline.a lib/pkgconfig/roofline.pc \
    share/man/man1/roofline.1 share/bash-completion/completions/roofline
TARBALL := roofline-$(VERSION).tar.gz

install: roofline $(MEASURE) $(GPU_RUNNER) library
	$(if $(filter /%,$(firstword $(PREFIX))),,$(error PREFIX is '$(PREFIX)': give an absolute path, as in PREFIX=$$HOME/.local))
	@$(settle_work)
	mkdir -p '$(KIT)' $(foreach file,$(INSTALLED),'$(ROOT)/$(dir $(file))')
	tar -cf - $(KIT_FILES) | tar -xof - -C '$(KIT)'
	ln -sf ../lib/roofline/roofline '$(ROOT)/bin/roofline'
	install -m 644 $(LIBRARY_HEADER) '$(ROOT)/include'
	install -m 644 $(LIBRARY) '$(ROOT)/lib'
	install -m 644 docs/roofline.1 '$(ROOT)/share/man/man1'
	install -m 644 src/cli/completion.bash '$(ROOT)/share/bash-completion/completions/roofline'
	{ printf 'prefix=%s\n' '$(PREFIX)' | sed 's/ /\\ /g'; sed 's/@VERSION@/$(VERSION)/' common/roofline.pc.in; } \
	    > '$(ROOT)/lib/pkgconfig/roofline.pc'

uninstall:
	rm -rf '$(KIT)'
	rm -f $(foreach file,$(INSTALLED),'$(ROOT)/$(file)')

# In a clone it packs what is committed. In an unpacked tarball it packs all but what was built.
dist: kit.sha256
ifneq ($(COMMIT),)
	git --git-dir=.git archive --prefix=roofline-$(VERSION)/ --add-file=kit.sha256 -o $(TARBALL) HEAD
else
	@mkdir -p $(BUILD)
	sed 's|^/kit.sha256|/.git|; s|^/|./|; s|/$$||' .gitignore > $(BUILD)/left-out
	tar -czf $(BUILD)/$(TARBALL) -X $(BUILD)/left-out --transform 's|^\.|roofline-$(VERSION)|' .
	mv $(BUILD)/$(TARBALL) $(TARBALL)
endif
