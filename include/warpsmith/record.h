// Recording work, and replaying it.
#ifndef WARPSMITH_RECORD_H
#define WARPSMITH_RECORD_H

#endif
