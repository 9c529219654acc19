// Initializes a pf_transform that changes nothing.
#define PF_TRANSFORM_IDENTITY {{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}}
