// Textures.
#ifndef WARPSMITH_TEXTURE_H
#define WARPSMITH_TEXTURE_H

#endif
