use bevy_color::{Color, Hsla, Hsva, Hwba, Laba, Lcha, LinearRgba, Okhsla, Okhsva, Okhwba, Oklaba, Oklcha, Srgba, Xyza};
use muster::prelude::*;

reflect_type!(Color as Color, value, {
    reflect_variant!(Srgba, { reflect_field!(0); });
    reflect_variant!(LinearRgba, { reflect_field!(0); });
    reflect_variant!(Hsla, { reflect_field!(0); });
    reflect_variant!(Hsva, { reflect_field!(0); });
    reflect_variant!(Hwba, { reflect_field!(0); });
    reflect_variant!(Laba, { reflect_field!(0); });
    reflect_variant!(Lcha, { reflect_field!(0); });
    reflect_variant!(Oklaba, { reflect_field!(0); });
    reflect_variant!(Oklcha, { reflect_field!(0); });
    reflect_variant!(Xyza, { reflect_field!(0); });
    reflect_variant!(Okhsla, { reflect_field!(0); });
    reflect_variant!(Okhsva, { reflect_field!(0); });
    reflect_variant!(Okhwba, { reflect_field!(0); });
});

reflect_type!(Srgba as Srgba, value, {
    reflect_field!(red);
    reflect_field!(green);
    reflect_field!(blue);
    reflect_field!(alpha);
});
reflect_type!(LinearRgba as LinearRgba, value, {
    reflect_field!(red);
    reflect_field!(green);
    reflect_field!(blue);
    reflect_field!(alpha);
});
reflect_type!(Hsla as Hsla, value, {
    reflect_field!(hue);
    reflect_field!(saturation);
    reflect_field!(lightness);
    reflect_field!(alpha);
});
reflect_type!(Hsva as Hsva, value, {
    reflect_field!(hue);
    reflect_field!(saturation);
    reflect_field!(value);
    reflect_field!(alpha);
});
reflect_type!(Hwba as Hwba, value, {
    reflect_field!(hue);
    reflect_field!(whiteness);
    reflect_field!(blackness);
    reflect_field!(alpha);
});
reflect_type!(Laba as Laba, value, {
    reflect_field!(lightness);
    reflect_field!(a);
    reflect_field!(b);
    reflect_field!(alpha);
});
reflect_type!(Lcha as Lcha, value, {
    reflect_field!(lightness);
    reflect_field!(chroma);
    reflect_field!(hue);
    reflect_field!(alpha);
});
reflect_type!(Oklaba as Oklaba, value, {
    reflect_field!(lightness);
    reflect_field!(a);
    reflect_field!(b);
    reflect_field!(alpha);
});
reflect_type!(Oklcha as Oklcha, value, {
    reflect_field!(lightness);
    reflect_field!(chroma);
    reflect_field!(hue);
    reflect_field!(alpha);
});
reflect_type!(Xyza as Xyza, value, {
    reflect_field!(x);
    reflect_field!(y);
    reflect_field!(z);
    reflect_field!(alpha);
});
reflect_type!(Okhsla as Okhsla, value, {
    reflect_field!(hue);
    reflect_field!(saturation);
    reflect_field!(lightness);
    reflect_field!(alpha);
});
reflect_type!(Okhsva as Okhsva, value, {
    reflect_field!(hue);
    reflect_field!(saturation);
    reflect_field!(value);
    reflect_field!(alpha);
});
reflect_type!(Okhwba as Okhwba, value, {
    reflect_field!(hue);
    reflect_field!(whiteness);
    reflect_field!(blackness);
    reflect_field!(alpha);
});

register_components! {
    /// `Color` and its spaces, as fields. It has no component.
    pub struct Colors {}
    left_out = [InspectorPanel, InspectorPlugin];
}
