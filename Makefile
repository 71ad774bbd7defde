# `make` builds build/glassay. The other targets are in mk/, a file per topic.
#
# The build directory has the layout of an installed tree (bin/, include/, share/), so the
# program finds its files the same way in both.

VERSION := 0.3.0
BUILD ?= build
PYTHON ?= /usr/bin/python3
CFLAGS ?= -O2 -g
JOBS ?= $(shell nproc)
MAKEFLAGS += --no-print-directory $(if $(filter 0,$(MAKELEVEL)),-j$(JOBS))

LIBRARIES := glib-2.0 libcjson libisal libpng libxxhash
WARNINGS := -Wall -Wextra -Wpedantic -Wshadow -Wstrict-prototypes -Wmissing-prototypes \
            -Wformat=2 -Wvla -Wundef -Wwrite-strings
# Contraction would let the compiler and the CPU decide the last bit of a vertex.
LANGUAGE := -std=c11 -ffp-contract=off
INCLUDES = -Iharness -Iharness/include -I. -isystem $(BUILD)/include -I$(BUILD)/generated \
           $(patsubst -I%,-isystem %,$(shell pkg-config --silence-errors --cflags $(LIBRARIES)))
DEFINES := -D_GNU_SOURCE -DGLASSAY_VERSION='"$(VERSION)"'
COMPILE_FLAGS := $(LANGUAGE) $(WARNINGS) $(DEFINES) $(INCLUDES)
LDLIBS += $(shell pkg-config --silence-errors --libs $(LIBRARIES)) -ldl -lm

SOURCES := $(sort $(shell find harness perf -name '*.c' -not -path 'harness/preload/*'))
OBJECTS := $(SOURCES:%.c=$(BUILD)/obj/%.o) $(BUILD)/obj/glad.o
GLAD_HEADER := $(BUILD)/include/glad/gl.h
TABLES := $(addprefix $(BUILD)/generated/,commands.inc jobs.inc gl_commands.h glad_slots.inc)
SHARE := $(BUILD)/share/glassay

.PHONY: all clean run packages FORCE
.DELETE_ON_ERROR:

all: $(BUILD)/glassay

$(BUILD)/glassay: $(BUILD)/bin/glassay
	@mkdir -p $(SHARE)/suite
	@ln -sfnr harness/include/glassay $(BUILD)/include/glassay
	@ln -sfnr harness/shaders $(SHARE)/glsl
	@ln -sfnr harness/suite/cases.schema.json $(SHARE)/cases.schema.json
	@ln -sfnr techniques $(SHARE)/suite/techniques
	@ln -sfnr golden $(SHARE)/suite/golden
	@ln -sfn bin/glassay $@

$(BUILD)/bin/glassay: $(OBJECTS) harness/gl/exports.list
	@mkdir -p $(@D) && echo "  LINK  $@"
	@$(CC) $(CFLAGS) $(LDFLAGS) -Wl,--dynamic-list=harness/gl/exports.list -o $@ $(OBJECTS) $(LDLIBS)

$(BUILD)/obj/%.o: %.c Makefile | $(GLAD_HEADER) $(TABLES)
	@mkdir -p $(@D) && echo "  CC    $<"
	@$(CC) $(COMPILE_FLAGS) $(CPPFLAGS) $(CFLAGS) -MD -MP -c -o $@ $<

$(GLAD_HEADER): harness/gl/extensions.txt
	@pkg-config --print-errors --exists $(LIBRARIES) cglm || \
	    { echo "Libraries are missing: 'make packages' installs them." >&2; exit 2; }
	@echo "  GLAD  $@"
	@$(PYTHON) -m glad --quiet --reproducible --api gl:compatibility=4.6 --extensions $< \
	    --out-path $(BUILD) c

$(BUILD)/obj/glad.o: $(GLAD_HEADER)
	@mkdir -p $(@D)
	@$(CC) -isystem $(BUILD)/include -O0 -c -o $@ $(BUILD)/src/gl.c

# A file cmd_NAME.c is a command and a file job_NAME.c is a worker's job: there is no list to edit.
define write_table
@mkdir -p $(@D)
@printf 'ENTRY(%s)\n' $(sort $(patsubst $(1)_%.c,%,$(filter $(1)_%.c,$(notdir $(SOURCES))))) >$@.new
@cmp -s $@.new $@ || cp $@.new $@
endef

$(BUILD)/generated/commands.inc: FORCE
	$(call write_table,cmd)

$(BUILD)/generated/jobs.inc: FORCE
	$(call write_table,job)

packages:
	@ci/install-packages.sh build

# The packages come first and in a make of their own, as the flags above depend on them.
run: packages
	@$(MAKE) all
	$(BUILD)/glassay check
	$(BUILD)/glassay sweep probe_texture/trilinear --vary 'size=16..4096*4' --out $(BUILD)/sweeps/texture
	$(BUILD)/glassay sweep probe_resolution/opaque --vary 'width=128..2048*2' --out $(BUILD)/sweeps/resolution
	$(BUILD)/glassay sweep probe_vertex/grid --vary 'vertices=1024..262144*4' --out $(BUILD)/sweeps/vertices

clean:
	rm -rf $(BUILD)

include $(wildcard mk/*.mk)
-include $(OBJECTS:.o=.d)
