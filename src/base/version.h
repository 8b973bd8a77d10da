/* The one place that states the version: the Makefile reads it from here. */
#ifndef BASE_VERSION_H
#define BASE_VERSION_H

#define BANKVIZ_VERSION "0.1.0"
#define BANKVIZ_DATE "2026-12-25"

#endif
