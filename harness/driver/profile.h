// The kinds of context that a driver can create.
#pragma once

typedef enum { PROFILE_CORE, PROFILE_COMPATIBILITY, PROFILE_ES } Profile;
