/* Assimp 5.2 cannot parse a Collada morph, and refuses any file that has one. */
#ifndef IMPORT_COLLADA_H
#define IMPORT_COLLADA_H

#include "import/report.h"

/* The file without its morph controllers, each of which gets a warning. What referred to one refers
 * to its mesh instead. */
sartor_bytes import_without_morphs(import_report *report, sartor_bytes file);

#endif
