# The .shader_test runner's table of GL names.

GL_ENUMS := $(BUILD)/generated/gl_enums.inc
GL_REGISTRY := $(BUILD)/generated/gl_registry_enum.inc $(BUILD)/generated/gl_registry_extension.inc

$(BUILD)/obj/harness/shader_test/parse_names.o $(BUILD)/fuzz/shader_test lint-tidy: $(GL_REGISTRY)

# Every name in the Khronos registry that glad ships, to tell an unsupported name from a typo.
$(GL_REGISTRY): $(BUILD)/generated/gl_registry_%.inc: $(GLAD_HEADER)
	@mkdir -p $(@D)
	@sed -nE 's/.*<$* ([^>]* )?name=("GL_\w+").*/\2,/p' \
	    "$$($(PYTHON) -c 'import glad; print(glad.__path__[0])')/files/gl.xml" >$@.unsorted
	@LC_ALL=C sort -u $@.unsorted >$@

$(BUILD)/obj/harness/shader_test/scan.o lint-tidy: $(GL_ENUMS)

# Sorted by name, for bsearch(). Files name eight clip planes, though GL stops at six.
$(GL_ENUMS): $(GLAD_HEADER)
	@mkdir -p $(@D)
	@sed -nE -e 's/^#define (GL_\w+) (0x[0-9A-F]{1,8}|[0-9]+)$$/{"\1", \2},/p' \
	    -e 's/GL_CLIP_DISTANCE([67])/GL_CLIP_PLANE\1/p' $< | LC_ALL=C sort >$@
