float scale(float value) {
    return value * FACTOR;
}
