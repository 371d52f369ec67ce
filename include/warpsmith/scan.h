// Scans.
#ifndef WARPSMITH_SCAN_H
#define WARPSMITH_SCAN_H

#endif
