// Thread creation. The application's new thread runs until it blocks before its creator continues.
#pragma once

#include <pthread.h>

// As pthread_create() does for the application.
int threads_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*function)(void *),
                   void *argument);
