"""The colours that all the samples share."""

Color = tuple[int, int, int]

INK: Color = (66, 40, 58)
WHITE: Color = (255, 255, 255)
CREAM: Color = (255, 246, 230)
CORAL: Color = (240, 110, 112)
ROSE: Color = (249, 172, 186)
BERRY: Color = (176, 62, 92)
HONEY: Color = (250, 200, 88)
STRAW: Color = (245, 216, 152)
MINT: Color = (134, 212, 184)
TEAL: Color = (58, 156, 164)
SKY: Color = (160, 212, 240)
DENIM: Color = (98, 138, 200)
NAVY: Color = (68, 78, 132)
LILAC: Color = (184, 160, 226)
PLUM: Color = (112, 80, 158)
LEATHER: Color = (168, 108, 76)

# Light, so that a tint can multiply it to any skin tone.
SKIN: Color = (255, 234, 220)
# Every other colour of hair lies between this one and INK, so that a tint can replace it.
HAIR_KEY: Color = (192, 108, 64)


def mix(start: Color, end: Color, share: float) -> Color:
    red, green, blue = (round(a + (b - a) * share) for a, b in zip(start, end))
    return red, green, blue


def shadow_of(color: Color) -> Color:
    """Darker and a little more violet, as under a warm lamp."""
    red, green, blue = color
    return round(red * 0.86), round(green * 0.78), round(blue * 0.86)
