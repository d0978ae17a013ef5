//! glam's vectors, quaternions and matrices, for each supported version of glam.

use super::tuples::positional;
use crate::{
    FieldType, Reflect, TypeInfo,
    info::{
        decl::make_default,
        place::{Peek, Place},
        shape::Basics,
    },
};
use once_cell::sync::Lazy;

// SIMD types have no plain fields, but `this.x` reaches their lanes through `Deref`.
macro_rules! glam_type {
    ($ty:ty, $part:ty, $field_type:expr, $($index:tt $field:ident)+) => {
        impl Reflect for $ty {
            type Scalar = <$part as Reflect>::Scalar;

            #[inline]
            fn type_info() -> &'static TypeInfo {
                static INFO: Lazy<TypeInfo> = Lazy::new(|| {
                    let shape = positional(
                        &[$(stringify!($field)),+],
                        &[<$part>::type_info as fn() -> _; 4],
                        |any, index| match (any.downcast_ref::<$ty>()?, index) {
                            $((this, $index) => Peek::of(&this.$field),)+
                            _ => None,
                        },
                        |any, index| match (any.downcast_mut::<$ty>()?, index) {
                            $((this, $index) => Place::of(&mut this.$field),)+
                            _ => None,
                        },
                        None,
                    );
                    let field_type: fn(Box<FieldType>, usize) -> FieldType = $field_type;
                    let field_type = field_type(Box::new(<$part>::type_info().field_type().clone()), [$($index),+].len());
                    TypeInfo::new(Basics::of::<$ty>(), field_type, Some(make_default::<$ty>), shape)
                });
                &INFO
            }

            // With no early exit, so that it is one comparison of several lanes.
            #[inline]
            fn is_unchanged(old: &Self, now: &Self) -> bool {
                $(<$part>::is_unchanged(&old.$field, &now.$field))&+
            }
        }
    };
}

macro_rules! glam_version {
    ($glam:ident) => {
        glam_version!(@vectors $glam: f32 Vec2 Vec3 Vec4, f64 DVec2 DVec3 DVec4, bool BVec2 BVec3 BVec4,
            i8 I8Vec2 I8Vec3 I8Vec4, i16 I16Vec2 I16Vec3 I16Vec4, i32 IVec2 IVec3 IVec4,
            i64 I64Vec2 I64Vec3 I64Vec4, isize ISizeVec2 ISizeVec3 ISizeVec4,
            u8 U8Vec2 U8Vec3 U8Vec4, u16 U16Vec2 U16Vec3 U16Vec4, u32 UVec2 UVec3 UVec4,
            u64 U64Vec2 U64Vec3 U64Vec4, usize USizeVec2 USizeVec3 USizeVec4);
        glam_type!($glam::Vec3A, f32, FieldType::Vector, 0 x 1 y 2 z);
        glam_type!($glam::Quat, f32, |axis, _| FieldType::Quat(axis), 0 x 1 y 2 z 3 w);
        glam_type!($glam::DQuat, f64, |axis, _| FieldType::Quat(axis), 0 x 1 y 2 z 3 w);
        glam_version!(@matrices $glam [0 x_axis 1 y_axis]: Mat2 Vec2, DMat2 DVec2);
        glam_version!(@matrices $glam [0 x_axis 1 y_axis 2 z_axis]:
            Mat3 Vec3, Mat3A Vec3A, DMat3 DVec3, Affine2 Vec2, DAffine2 DVec2);
        glam_version!(@matrices $glam [0 x_axis 1 y_axis 2 z_axis 3 w_axis]:
            Mat4 Vec4, DMat4 DVec4, Affine3 Vec3, Affine3A Vec3A, DAffine3 DVec3);
    };
    (@vectors $glam:ident: $($axis:ident $two:ident $three:ident $four:ident),+) => {$(
        glam_type!($glam::$two, $axis, FieldType::Vector, 0 x 1 y);
        glam_type!($glam::$three, $axis, FieldType::Vector, 0 x 1 y 2 z);
        glam_type!($glam::$four, $axis, FieldType::Vector, 0 x 1 y 2 z 3 w);
    )+};
    (@matrices $glam:ident $fields:tt: $($matrix:ident $column:ident),+) => {
        $(glam_version!(@matrix $glam $fields $matrix $column);)+
    };
    (@matrix $glam:ident [$($fields:tt)+] $matrix:ident $column:ident) => {
        glam_type!($glam::$matrix, $glam::$column, FieldType::Matrix, $($fields)+);
    };
}

glam_version!(glam);
#[cfg(feature = "glam-033")]
glam_version!(glam033);

/// The types through which other crates' vectors are converted.
#[cfg(feature = "mint")]
mod of_mint {
    use super::*;
    use crate::info::as_field::{AsField, Yielding};

    macro_rules! mint_type {
        ($ty:ty, $axis:ty, $part:ty, $field_type:expr, $default:expr, $($index:tt $name:ident: $($field:ident).+),+) => {
            #[diagnostic::do_not_recommend]
            impl AsField<(), Yielding> for $ty {
                type Scalar = $axis;

                fn describe() -> &'static TypeInfo {
                    TypeInfo::intern(std::any::TypeId::of::<Self>(), || {
                        let shape = positional(
                            &[$(stringify!($name)),+],
                            &[<$part as AsField<_, _>>::describe as fn() -> _; 4],
                            |any, index| match (any.downcast_ref::<Self>()?, index) {
                                $((this, $index) => Peek::of(&this.$($field).+),)+
                                _ => None,
                            },
                            |any, index| match (any.downcast_mut::<Self>()?, index) {
                                $((this, $index) => Place::of(&mut this.$($field).+),)+
                                _ => None,
                            },
                            None,
                        );
                        let field_type: fn(Box<FieldType>, usize) -> FieldType = $field_type;
                        let part = Box::new(<$part as AsField<_, _>>::describe().field_type().clone());
                        let default: fn() -> crate::AnyBox = || Box::new(Self::from($default));
                        TypeInfo::new(Basics::of::<Self>(), field_type(part, [$($index),+].len()), Some(default), shape)
                    })
                }
            }
        };
    }

    macro_rules! vectors {
        ($($axis:ty),+) => {$(
            mint_type!(mint::Vector2<$axis>, $axis, $axis, FieldType::Vector, [0 as $axis; 2], 0 x: x, 1 y: y);
            mint_type!(mint::Point2<$axis>, $axis, $axis, FieldType::Vector, [0 as $axis; 2], 0 x: x, 1 y: y);
            mint_type!(mint::Vector3<$axis>, $axis, $axis, FieldType::Vector, [0 as $axis; 3], 0 x: x, 1 y: y, 2 z: z);
            mint_type!(mint::Point3<$axis>, $axis, $axis, FieldType::Vector, [0 as $axis; 3], 0 x: x, 1 y: y, 2 z: z);
            mint_type!(mint::Vector4<$axis>, $axis, $axis, FieldType::Vector, [0 as $axis; 4], 0 x: x, 1 y: y, 2 z: z, 3 w: w);
        )+};
    }

    /// The columns of the identity matrix.
    fn identity<Axis: From<u8>, const N: usize>() -> [[Axis; N]; N] {
        std::array::from_fn(|column| std::array::from_fn(|row| u8::from(row == column).into()))
    }

    macro_rules! transforms {
        ($($axis:ty),+) => {$(
            mint_type!(mint::Quaternion<$axis>, $axis, $axis, |axis, _| FieldType::Quat(axis), [0.0, 0.0, 0.0, 1.0],
                0 x: v.x, 1 y: v.y, 2 z: v.z, 3 w: s);
            mint_type!(mint::ColumnMatrix2<$axis>, $axis, mint::Vector2<$axis>, FieldType::Matrix, identity::<$axis, 2>(),
                0 x_axis: x, 1 y_axis: y);
            mint_type!(mint::ColumnMatrix3<$axis>, $axis, mint::Vector3<$axis>, FieldType::Matrix, identity::<$axis, 3>(),
                0 x_axis: x, 1 y_axis: y, 2 z_axis: z);
            mint_type!(mint::ColumnMatrix4<$axis>, $axis, mint::Vector4<$axis>, FieldType::Matrix, identity::<$axis, 4>(),
                0 x_axis: x, 1 y_axis: y, 2 z_axis: z, 3 w_axis: w);
        )+};
    }

    vectors!(f32, f64, i8, i16, i32, i64, isize, u8, u16, u32, u64, usize);
    transforms!(f32, f64);
}
