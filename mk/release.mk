# Release 0.2.0, built from the repository's history for tests/e2e/test_release_compatibility.py.
# It is unoptimised, so it builds quickly, and every build configuration shares it.

RELEASE_COMMIT := c5b61d2
RELEASE_DIRECTORY := build/release-$(RELEASE_COMMIT)

.PHONY: previous-release

previous-release: $(RELEASE_DIRECTORY)/build/glassay

$(RELEASE_DIRECTORY)/build/glassay:
	@mkdir -p $(RELEASE_DIRECTORY)
	@git archive --output $(RELEASE_DIRECTORY).tar $(RELEASE_COMMIT)
	@tar -xf $(RELEASE_DIRECTORY).tar -C $(RELEASE_DIRECTORY) && rm $(RELEASE_DIRECTORY).tar
	@$(MAKE) -C $(RELEASE_DIRECTORY) BUILD=build CFLAGS=-O0 LDFLAGS=
