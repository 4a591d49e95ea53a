// Moves an image's pixels four at a time. Inside the image a four is one 16-byte access, if its
// rows are whole fours, which keeps them aligned. Elsewhere it is four plain ones.

// What lies beyond an image's edge.
enum border { ZEROS, NEAREST_PIXEL };

struct image {
    const float *pixels;
    int rows, cols;
};

template <border BEYOND> __device__ float load_pixel(image in, int row, int col) {
    const int y = min(max(row, 0), in.rows - 1), x = min(max(col, 0), in.cols - 1);
    return BEYOND == ZEROS && (y != row || x != col) ? 0 : in.pixels[y * in.cols + x];
}

// A column of COUNT fours, STEP rows apart, with all of its loads in flight at once.
template <int COUNT, int STEP, border BEYOND>
__device__ void load_fours(float4 *fours, image in, int top, int col) {
    if (in.cols % 4 == 0 && col >= 0 && col < in.cols) {
#pragma unroll
        for (int i = 0; i < COUNT; i++) {
            const int row = top + i * STEP, y = min(max(row, 0), in.rows - 1);
            fours[i] = BEYOND == ZEROS && y != row ? make_float4(0, 0, 0, 0)
                                                   : *(const float4 *)&in.pixels[y * in.cols + col];
        }
    } else {
#pragma unroll
        for (int i = 0; i < 4 * COUNT; i++)
            ((float *)fours)[i] = load_pixel<BEYOND>(in, top + i / 4 * STEP, col + i % 4);
    }
}

// A column of COUNT fours, less what lies beyond the edge.
template <int COUNT>
__device__ void store_fours(float *out, int rows, int cols, int top, int col,
                            const float (*fours)[4]) {
    if (cols % 4 == 0 && col < cols) {
#pragma unroll
        for (int y = 0; y < COUNT; y++)
            if (top + y < rows)
                *(float4 *)&out[(top + y) * cols + col] =
                    make_float4(fours[y][0], fours[y][1], fours[y][2], fours[y][3]);
    } else {
#pragma unroll
        for (int i = 0; i < 4 * COUNT; i++)
            if (top + i / 4 < rows && col + i % 4 < cols)
                out[(top + i / 4) * cols + col + i % 4] = fours[i / 4][i % 4];
    }
}
