# Models and their JPEG textures. assimp is opened at run time, as linking it would slow the start
# of every command.

ASSIMP_MAJOR := $(firstword $(subst ., ,$(shell pkg-config --silence-errors --modversion assimp)))
COMPILE_FLAGS += -DASSIMP_LIBRARY='"libassimp.so.$(ASSIMP_MAJOR)"'
LDLIBS += -ljpeg
