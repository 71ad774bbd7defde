// /dev/random and /dev/urandom. They are really opened, and what is read from them is replaced.
#pragma once

#include <stdbool.h>
#include <stdio.h>

bool random_devices_has_path(const char *path);

// Makes read() examine `descriptor`, which may be -1.
void random_devices_add_descriptor(int descriptor);

// In place of fopen(), whose streams do not call read().
FILE *random_devices_open_stream(const char *path);
