# The library that applications load through LD_PRELOAD.
#
# It runs inside other programs, so it links against libc and libm alone, and has objects of its
# own: a sanitizer's runtime cannot be loaded into a program that was built without it.

PRELOAD_LIBRARY := $(BUILD)/lib/glassay/libglassay-preload.so
PRELOAD_CFLAGS = $(filter-out -fsanitize% -fno-sanitize%,$(CFLAGS)) -fPIC -fvisibility=hidden
PRELOAD_SOURCES := $(sort $(shell find harness/preload harness/instrument harness/glsl -name '*.c')) \
                   harness/gl/driver_queries.c
PRELOAD_OBJECTS := $(PRELOAD_SOURCES:%.c=$(BUILD)/obj/preload/%.o) $(BUILD)/obj/gl_wrappers.o \
                   $(BUILD)/obj/preload/gl_entry_points.o

$(BUILD)/glassay: | $(PRELOAD_LIBRARY)

$(BUILD)/obj/preload/%.o: %.c Makefile | $(GLAD_HEADER) $(TABLES)
	@mkdir -p $(@D) && echo "  CC    $< (preload)"
	@$(CC) $(COMPILE_FLAGS) $(CPPFLAGS) $(PRELOAD_CFLAGS) -MD -MP -c -o $@ $<

# These two depend on tail calls.
$(BUILD)/obj/preload/harness/preload/dlsym.o: PRELOAD_CFLAGS += -O2

$(BUILD)/obj/preload/gl_entry_points.o: $(GL_ENTRY_POINTS) | $(GLAD_HEADER)
	@mkdir -p $(@D) && echo "  CC    $<"
	@$(CC) $(COMPILE_FLAGS) -O1 -foptimize-sibling-calls -fPIC -fvisibility=hidden -MD -MP -c -o $@ $<

$(PRELOAD_LIBRARY): $(PRELOAD_OBJECTS)
	@mkdir -p $(@D) && echo "  LINK  $@"
	@$(CC) $(PRELOAD_CFLAGS) $(LDFLAGS) -shared -Wl,-z,defs,-z,now,-Bsymbolic -o $@ $^ -lm

-include $(PRELOAD_OBJECTS:.o=.d)
