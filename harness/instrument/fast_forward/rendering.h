// Skips or checks draws, clears and blits. All but the last need the tracker's lock. Internal.
#pragma once

#include "instrument/fast_forward/context_watch.h"

void rendering_begin_draw(ContextWatch *watch, GlCall *call);
CallAction rendering_filter_clear(ContextWatch *watch, GlCall *call);
void rendering_check_blit(ContextWatch *watch, const GlCall *call);

void rendering_end_draw(ContextWatch *watch);
