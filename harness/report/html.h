// report.html: the page in report/page/, with the results inside it.
#pragma once

#include "results/output_directory.h"

typedef struct {
    const RunResults *results;
    const char *label;        // tells it from other runs
    const char *subdirectory; // of the page's directory, that has its images/; "" for none
} HtmlRun;

// Several runs make a matrix. Pixel values are provided for images that failed or differ, or
// with `all_pixels` for every one.
bool html_write(const OutputDirectory *output, const HtmlRun *runs, int count, bool all_pixels,
                GError **error);
