/* A small wardrobe that uses every rule, and looks as text. */
#ifndef TESTS_CORE_WARDROBE_CLOSET_H
#define TESTS_CORE_WARDROBE_CLOSET_H

#include "support/test.h"

#include <sartor/wardrobe.h>

#define NAMES(...)                                                                                 \
    {                                                                                              \
        (const char *const[]){__VA_ARGS__},                                                        \
            sizeof((const char *const[]){__VA_ARGS__}) / sizeof(const char *)                      \
    }

sartor_wardrobe_desc closet_desc(void);

typedef struct closet {
    test_host host;
    sartor_wardrobe *wardrobe;
    sartor_look *look;
} closet;

/* With a look in which all is open. */
void closet_open(closet *self, const sartor_wardrobe_desc *desc);
void closet_close(closet *self);

/* For cmocka: `*state` is a closet of closet_desc(). */
int closet_setup(void **state);
int closet_teardown(void **state);
#define closet_test(test) cmocka_unit_test_setup_teardown(test, closet_setup, closet_teardown)

/* `files` are the look's layers from back to front, each followed by a space. */
void assert_layers(const sartor_look *look, const char *files);

#endif
