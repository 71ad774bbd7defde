# The fuzzers of the parsers. tests/fuzz/NAME.c is the entry of each.

FUZZ_SECONDS ?= 600
FUZZ = mkdir -p $<.corpus && G_SLICE=always-malloc $< -max_total_time=$(FUZZ_SECONDS) -max_len=4096 \
       -timeout=10 -artifact_prefix=$<. $<.corpus

.PHONY: fuzz-glsl fuzz-png fuzz-shader-test

$(BUILD)/fuzz/%: tests/fuzz/%.c harness/base/error.c harness/base/text.c
	@mkdir -p $(@D) && echo "  LINK  $@"
	@clang $(COMPILE_FLAGS) -O1 -g -fsanitize=fuzzer $(SANITIZE) -o $@ $(filter %.c,$^) $(LDLIBS) -lz

$(BUILD)/fuzz/png: $(addprefix harness/image/,png_read.c png_rows.c png_wave.c image.c) \
                   harness/base/digest.c harness/base/file.c $(wildcard harness/image/*.h)

$(BUILD)/fuzz/shader_test: $(BUILD)/generated/gl_enums.inc \
    $(wildcard $(addprefix harness/shader_test/,scan.c script.c parse_*.c *.h commands.def))

$(BUILD)/fuzz/glsl: $(wildcard harness/glsl/*.[ch])

fuzz-png: $(BUILD)/fuzz/png
	$(FUZZ) golden/mirror

# The words of the command table make the dictionary, and the tests' own files the seeds.
fuzz-shader-test: $(BUILD)/fuzz/shader_test
	@grep -oE '^COMMAND\("[^%"]+' harness/shader_test/commands.def | sed 's/^COMMAND(//; s/$$/"/' >$<.dict
	$(FUZZ) -dict=$<.dict tests/shader_test

GLSL_FUZZ_WORDS := define undef if ifdef ifndef elif else endif defined line error version include \
                   pragma once extension __LINE__ GL_ES texture2D gl_FragData gl_TexCoord uniform

fuzz-glsl: $(BUILD)/fuzz/glsl
	@printf '"%s"\n' $(GLSL_FUZZ_WORDS) >$<.dict
	$(FUZZ) -dict=$<.dict harness/shaders/glassay
