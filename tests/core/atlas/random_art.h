/* Seeded sets of sources, and what an atlas of them must satisfy. */
#ifndef TESTS_ATLAS_RANDOM_ART_H
#define TESTS_ATLAS_RANDOM_ART_H

#include "core/base/memory.h"

#include <sartor/atlas.h>

/* Discs, rings, noise, single pixels, blanks and copies, with junk colour under alpha 0. They are
 * named "art/0", "art/1" and so on. */
sartor_source *random_sources(sr_arena *arena, uint64_t seed, uint32_t count);

sartor_atlas *pack_or_fail(const sartor_host *host, const sartor_source *sources, size_t count,
                           const sartor_pack_opts *opts);

/* Extraction gives each source's visible pixels exactly, and 0,0,0,0 elsewhere. */
void assert_holds_exactly(const sartor_atlas *atlas, const sartor_source *sources, size_t count);

/* Of the pages and the placements. */
uint64_t atlas_hash(const sartor_atlas *atlas);

#endif
