// Joining and rearranging arrays.
#ifndef WARPSMITH_MANIPULATE_H
#define WARPSMITH_MANIPULATE_H

#endif
