// Textures from arrays.
#ifndef WS_ARRAY_MODULE_TEXTURE_H
#define WS_ARRAY_MODULE_TEXTURE_H

#include "module/texture.h"

// ws_texture_create, which fills in the rest of a format that may have its `image` set.
WS_MUST_CHECK ws_status_t ws_texture_from_array(ws_array_t* array, const ws_texture_desc_t* desc,
                                                ws_texture_format_t* format,
                                                ws_texture_t** out_texture);

#endif
