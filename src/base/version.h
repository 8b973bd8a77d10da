/* The one place that states the version: the Makefile reads it from here. */
#ifndef BASE_VERSION_H
#define BASE_VERSION_H

#define BANKVIZ_VERSION "0.1.0"

#endif
