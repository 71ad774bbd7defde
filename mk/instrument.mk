# The GL instrumentation library: its generated code, and its build as a shared object.

INSTRUMENT_GENERATOR := harness/instrument/generator
GL_WRAPPERS := $(BUILD)/generated/gl_wrappers.c
GL_ENTRY_POINTS := $(BUILD)/generated/gl_entry_points.c
GLAD_SLOTS := $(BUILD)/generated/glad_slots.inc
GL_COMMANDS := $(BUILD)/generated/gl_commands.h

OBJECTS += $(BUILD)/obj/gl_wrappers.o
INSTRUMENT_OBJECTS := $(filter $(addprefix $(BUILD)/obj/,harness/instrument/% harness/glsl/% \
                                                         gl_wrappers.o),$(OBJECTS))

$(BUILD)/bin/glassay: $(BUILD)/obj/gl_wrappers.o
$(INSTRUMENT_OBJECTS): COMPILE_FLAGS += -fPIC -fvisibility=hidden

$(GL_COMMANDS) $(GL_WRAPPERS) $(GL_ENTRY_POINTS) &: $(wildcard $(INSTRUMENT_GENERATOR)/*.py)
	@mkdir -p $(@D) && echo "  GEN   $(GL_WRAPPERS)"
	@$(PYTHON) -B $(INSTRUMENT_GENERATOR)/generate.py $(@D)

$(GLAD_SLOTS): $(GLAD_HEADER)
	@mkdir -p $(@D)
	@sed -nE 's/^GLAD_API_CALL PFN\w+ glad_(\w+);$$/SLOT(\1)/p' $< >$@

# The wrappers only move arguments. More optimisation, debug information or a sanitizer would
# multiply their compile time.
$(BUILD)/obj/gl_wrappers.o: $(GL_WRAPPERS) | $(GLAD_HEADER)
	@mkdir -p $(@D) && echo "  CC    $<"
	@$(CC) $(COMPILE_FLAGS) -O1 -Wno-unused-parameter -MD -MP -c -o $@ $<

# The library runs inside other programs, so it must link against libc and libm alone.
$(BUILD)/obj/libinstrument.so: $(INSTRUMENT_OBJECTS)
	@echo "  LINK  $@"
	@$(CC) $(CFLAGS) $(LDFLAGS) -shared -Wl,-z,defs -o $@ $^ -lm

unit-tests: | $(BUILD)/obj/libinstrument.so
