// The light that comes back along a ray, and how many more mirrors it may meet.
struct Path {
    vec3 light;
    int bounces;
};
