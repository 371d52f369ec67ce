// What the files on streams, events, recordings and transfers share.
#ifndef WARPSMITH_PYTHON_STREAM_H
#define WARPSMITH_PYTHON_STREAM_H

#include "core.h"

int parse_address(PyObject* object, void* out_address);
int parse_stream(PyObject* object, void* out_stream);  // None gives NULL

// Makes `stream` wait for an Event. False with no exception if `object` is something else.
bool wait_for_event(ws_stream_t* stream, PyObject* object);

bool events_init(PyObject* module);
bool recordings_init(PyObject* module);
bool traces_init(PyObject* module);
bool transfers_init(PyObject* module);

#endif
