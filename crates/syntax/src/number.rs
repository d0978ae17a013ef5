//! The spellings of numbers.

use muster_core::{FieldType, Value};
use std::{borrow::Cow, time::Duration};

/// A number's text with its decorations taken off.
pub struct Number<'a> {
    negative: bool,
    radix: u32,
    /// No sign, prefix, suffix or underscore.
    digits: Cow<'a, str>,
    /// Whether RON allows the spelling.
    pub plain: bool,
}

impl<'a> Number<'a> {
    pub fn parse(text: &'a str) -> Option<Self> {
        let unsigned = text.strip_prefix(['-', '+', '−', '–']).unwrap_or(text);
        let mut number = Self {
            negative: unsigned.len() < text.len() && !text.starts_with('+'),
            radix: 10,
            digits: unsigned.into(),
            plain: text.is_ascii(),
        };
        let mut digits = unsigned;
        if let [b'0', prefix @ (b'x' | b'X' | b'b' | b'o'), ..] = unsigned.as_bytes() {
            number.radix = match prefix {
                b'b' => 2,
                b'o' => 8,
                _ => 16,
            };
            number.plain &= *prefix != b'X';
            digits = &unsigned[2..];
        }
        let word = digits.strip_suffix("f32").or(digits.strip_suffix("f64")).unwrap_or(digits);
        if let Some(name) =
            ["inf", "NaN", "Infinity"].into_iter().find(|name| word.eq_ignore_ascii_case(name))
        {
            return Some(Self {
                plain: number.plain && word == name && name.len() == 3,
                digits: name.into(),
                ..number
            })
            .filter(|n| n.radix == 10);
        }
        let is_suffix = |c: char| "iuUlL".contains(c) || number.radix == 10 && "fFdD".contains(c);
        if let Some((before, suffix)) = digits.find(is_suffix).map(|at| digits.split_at(at)) {
            let rust = matches!(
                suffix.split_at(1),
                ("i" | "u", "8" | "16" | "32" | "64" | "128") | ("f", "32" | "64")
            );
            let c = ["f", "d", "u", "l", "ul", "ll", "ull", "usize", "isize"]
                .contains(&&*suffix.to_lowercase());
            (digits, number.plain) = ((rust || c).then_some(before)?, number.plain && rust);
        }
        number.digits =
            if digits.contains('_') { digits.replace('_', "").into() } else { digits.into() };
        let starts_well = number.digits.starts_with(|c: char| c.is_digit(number.radix) || c == '.');
        (starts_well
            && (number.is_integer() || number.radix == 10 && number.digits.parse::<f64>().is_ok()))
        .then_some(number)
    }

    /// Whether it is spelt with no point and no exponent.
    pub fn is_integer(&self) -> bool {
        self.digits.chars().all(|c| c.is_digit(self.radix))
    }

    /// The number times `10^shift`, if that is exactly a whole number that fits.
    fn scaled(&self, shift: i32) -> Option<u128> {
        if self.is_integer() {
            return u128::from_str_radix(&self.digits, self.radix)
                .ok()?
                .checked_mul(10_u128.checked_pow(shift.try_into().ok()?)?);
        }
        let (mantissa, exponent) =
            self.digits.split_once(['e', 'E']).unwrap_or((&self.digits, "0"));
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let all = format!("{whole}{fraction}");
        let significant = all.trim_end_matches('0');
        let zeros = exponent
            .parse::<i64>()
            .ok()?
            .checked_add(i64::from(shift) + whole.len() as i64 - significant.len() as i64)?;
        match significant.trim_start_matches('0') {
            "" => Some(0),
            digits => digits
                .parse::<u128>()
                .ok()?
                .checked_mul(10_u128.checked_pow(zeros.try_into().ok()?)?),
        }
    }

    /// The exact integer, if it is one: `30.0` and `1e3` are.
    pub fn whole(&self) -> Option<Value> {
        let magnitude = self.scaled(0)?;
        if self.negative {
            0_i128.checked_sub_unsigned(magnitude).map(Value::Int)
        } else {
            Some(magnitude.into())
        }
    }

    /// Rounded once, straight from the digits. `Err` says why the type cannot hold it.
    pub fn float(&self, ty: &FieldType) -> Result<Value, &'static str> {
        let decimal = match self.radix {
            10 => Cow::Borrowed(&*self.digits),
            _ => self.scaled(0).ok_or("large")?.to_string().into(),
        };
        let value = match ty {
            FieldType::F32 => {
                decimal.parse::<f32>().map(|x| Value::F32(if self.negative { -x } else { x }))
            }
            _ => decimal.parse::<f64>().map(|x| Value::F64(if self.negative { -x } else { x })),
        };
        let value = value.map_err(|_| "large")?;
        let mantissa = decimal.split(['e', 'E']).next().unwrap_or_default();
        match value.as_f64() {
            Some(x) if x.is_infinite() && !decimal.starts_with(char::is_alphabetic) => Err("large"),
            Some(0.0) if mantissa.contains(|c| matches!(c, '1'..='9')) => Err("small"),
            _ => Ok(value),
        }
    }
}

/// `1.5s`, `250ms` and the like. A bare number is seconds.
pub fn parse_duration(text: &str) -> Option<Duration> {
    const UNITS: [(&str, i32, u128); 8] = [
        ("ns", 0, 1),
        ("us", 3, 1),
        ("µs", 3, 1),
        ("ms", 6, 1),
        ("s", 9, 1),
        ("min", 9, 60),
        ("h", 9, 3600),
        ("", 9, 1),
    ];
    let (digits, shift, factor) = UNITS
        .iter()
        .find_map(|&(unit, shift, factor)| Some((text.strip_suffix(unit)?, shift, factor)))?;
    let nanos = Number::parse(digits.trim())
        .filter(|number| !number.negative)?
        .scaled(shift)?
        .checked_mul(factor)?;
    Some(Duration::new((nanos / 1_000_000_000).try_into().ok()?, (nanos % 1_000_000_000) as u32))
}

/// `NaN(0x7fc00001)`: a NaN with all its bits.
pub fn nan_with_payload(text: &str, ty: &FieldType) -> Option<Value> {
    let bits = u64::from_str_radix(text.strip_prefix("NaN(0x")?.strip_suffix(')')?, 16).ok()?;
    let value = u32::try_from(bits)
        .map_or(Value::F64(f64::from_bits(bits)), |bits| Value::F32(f32::from_bits(bits)));
    ty.coerce(&value).ok().filter(|value| value.as_f64().is_some_and(f64::is_nan))
}
