// WS_REAL(digits) is a constant of the type WS_PART. A kernel on floats so holds no double.

#define WS_REAL_4(digits) digits##f
#define WS_REAL_8(digits) digits
#define WS_REAL(digits) WS_PASTE(WS_REAL_, WS_PART_SIZE)(digits)
