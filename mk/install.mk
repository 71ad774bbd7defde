# Installing and packaging. The installed tree can be moved: nothing in it names PREFIX.

PREFIX ?= /usr/local
DESTDIR ?=
# Through the environment, so that any character in the path is safe.
install uninstall: export INSTALL_TO = $(DESTDIR)$(PREFIX)

.PHONY: install uninstall installed-files dist deb

# `glassay new` copies from the examples.
$(BUILD)/glassay: | $(SHARE)/examples

$(SHARE)/examples:
	@mkdir -p $(@D) && ln -sfnr examples $@

# What an install has and the build directory lacks. The cache keeps it quick, and out of root's home.
installed-files: all
	@rm -rf $(BUILD)/install && mkdir -p $(BUILD)/install/plugins
	@echo "  CC    the built-in techniques"
	@GLASSAY_CACHE="$${GLASSAY_CACHE:-$(BUILD)/cache}" \
	    $(BUILD)/glassay compile --suite . --to $(BUILD)/install/plugins
	@$(PYTHON) packaging/man_page.py $(BUILD)/glassay >$(BUILD)/install/glassay.1
	@sed 's/@VERSION@/$(VERSION)/' packaging/glassay.pc.in >$(BUILD)/install/glassay.pc

install: installed-files
	@packaging/install.sh install "$$INSTALL_TO" $(BUILD)

uninstall:
	@packaging/install.sh uninstall "$$INSTALL_TO"

dist:
	@mkdir -p $(BUILD)
	git archive --prefix=glassay-$(VERSION)/ -o $(BUILD)/glassay-$(VERSION).tar.gz HEAD

deb: installed-files
	@ci/install-packages.sh deb
	@packaging/deb.sh $(BUILD) $(VERSION) libassimp$(ASSIMP_MAJOR)
