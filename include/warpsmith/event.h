// Events and timers.
#ifndef WARPSMITH_EVENT_H
#define WARPSMITH_EVENT_H

#endif
