//! Reading dates: the ISO format, and failing that the spellings of mail, HTTP, databases and `toString`.

use super::calendar::{Fields, MONTHS, Unit};

/// A clock's reading, and how many minutes that clock is ahead of UTC unless it is the local one.
pub type Reading = (Fields, Option<f64>);

/// <https://tc39.es/ecma262/#sec-date.parse>
pub fn parse(text: &str) -> Option<Reading> {
    let (fields, offset) = iso(Cursor(text.as_bytes())).or_else(|| loose(Cursor(text.as_bytes())))?;
    let [_, month, day, hour, minute, second, ms] = fields.0;
    let is_date = (0.0..12.0).contains(&month) && (1.0..32.0).contains(&day);
    let is_time = (hour < 24.0 && minute < 60.0 && second < 60.0) || (hour == 24.0 && minute + second + ms == 0.0);
    (is_date && is_time).then_some((fields, offset))
}

struct Cursor<'a>(&'a [u8]);

impl<'a> Cursor<'a> {
    fn eat(&mut self, any: &[u8]) -> bool {
        self.0.first().is_some_and(|next| any.contains(next)) && self.0.split_off_first().is_some()
    }

    fn run(&mut self, is_part: fn(&u8) -> bool) -> &'a [u8] {
        let run;
        (run, self.0) = self.0.split_at(self.0.iter().take_while(|byte| is_part(byte)).count());
        run
    }

    fn sign(&mut self) -> Option<f64> {
        if self.eat(b"-") { Some(-1.0) } else { self.eat(b"+").then_some(1.0) }
    }

    /// A number, and how many digits it has.
    fn number(&mut self) -> Option<(f64, usize)> {
        let digits = self.run(u8::is_ascii_digit);
        Some((str::from_utf8(digits).ok()?.parse().ok()?, digits.len()))
    }

    fn digits(&mut self, count: usize) -> Option<f64> {
        self.number().filter(|&(_, length)| length == count).map(|(value, _)| value)
    }

    /// Reads what follows `hour:`.
    fn rest_of_time(&mut self, fields: &mut Fields, read: fn(&mut Self) -> Option<f64>) -> Option<()> {
        fields[Unit::Minute] = read(self)?;
        if self.eat(b":") {
            fields[Unit::Second] = read(self)?;
            if self.eat(b".") {
                let digits = Some(self.run(u8::is_ascii_digit)).filter(|digits| !digits.is_empty())?;
                fields[Unit::Millisecond] =
                    digits.iter().zip([100.0, 10.0, 1.0]).map(|(digit, ms)| f64::from(digit - b'0') * ms).sum();
            }
        }
        Some(())
    }

    /// The minutes in `h`, `hh`, `hh:mm` or `hhmm`.
    fn offset(&mut self) -> Option<f64> {
        let (hours, minutes) = match self.number()? {
            (hours, ..=2) => (hours, if self.eat(b":") { self.digits(2)? } else { 0.0 }),
            (both, _) => ((both / 100.0).trunc(), both % 100.0),
        };
        (hours < 24.0 && minutes < 60.0).then_some(hours * 60.0 + minutes)
    }
}

fn iso(mut text: Cursor) -> Option<Reading> {
    let year = match text.sign() {
        // There is no year minus zero.
        Some(sign) => text.digits(6).map(|year| if sign < 0.0 && year == 0.0 { f64::NAN } else { sign * year })?,
        None => text.digits(4)?,
    };
    let (mut fields, mut offset) = (Fields::of_year(year), Some(0.0));
    if text.eat(b"-") {
        fields[Unit::Month] = text.digits(2)? - 1.0;
        if text.eat(b"-") {
            fields[Unit::Day] = text.digits(2)?;
        }
    }
    if text.eat(b"Tt") {
        fields[Unit::Hour] = text.digits(2).filter(|_| text.eat(b":"))?;
        text.rest_of_time(&mut fields, |text| text.digits(2))?;
        offset = match text.sign() {
            Some(sign) => Some(sign * text.offset()?),
            None => text.eat(b"Zz").then_some(0.0),
        };
    }
    text.0.is_empty().then_some((fields, offset))
}

fn zone_hours(word: &[u8]) -> Option<f64> {
    Some(match word {
        b"z" | b"ut" | b"utc" | b"gmt" => 0.0,
        b"edt" => -4.0,
        b"est" | b"cdt" => -5.0,
        b"cst" | b"mdt" => -6.0,
        b"mst" | b"pdt" => -7.0,
        b"pst" => -8.0,
        _ => return None,
    })
}

fn loose(mut text: Cursor) -> Option<Reading> {
    let (mut fields, mut offset) = (Fields::of_year(0.0), None);
    let (mut numbers, mut month, mut has_time) = (Vec::new(), None, false);
    while let Some(&next) = text.0.first() {
        match next {
            b'0'..=b'9' => {
                let number = text.number()?;
                if !text.eat(b":") {
                    numbers.push(number);
                    text.eat(b"-");
                } else if !std::mem::replace(&mut has_time, true) {
                    fields[Unit::Hour] = number.0;
                    text.rest_of_time(&mut fields, |text| Some(text.number()?.0))?;
                } else {
                    return None;
                }
            }
            b'+' | b'-' if has_time || offset.is_some() => offset = Some(text.sign()? * text.offset()?),
            b'-' if month.is_some()
                && numbers.len() == 1
                && text.0.get(1..5).is_some_and(|year| year.iter().all(u8::is_ascii_digit)) =>
            {
                let (sign, (year, length)) = (text.sign()?, text.number()?);
                numbers.push((sign * year, length));
            }
            b'(' => _ = (text.run(|&byte| byte != b')'), text.eat(b")")),
            _ if next.is_ascii_alphabetic() => {
                let word = text.run(u8::is_ascii_alphabetic).to_ascii_lowercase();
                let is_named =
                    |name: &&str| word.get(..3).is_some_and(|start| start.eq_ignore_ascii_case(name.as_bytes()));
                if let Some(index) = MONTHS.iter().position(is_named) {
                    month = Some(index as f64 + 1.0);
                    text.eat(b"-");
                } else if let Some(hours) = zone_hours(&word) {
                    offset = Some(hours * 60.0);
                } else if matches!(&word[..], b"am" | b"pm") && has_time && fields[Unit::Hour] <= 12.0 {
                    fields[Unit::Hour] = fields[Unit::Hour] % 12.0 + if word == b"pm" { 12.0 } else { 0.0 };
                } else if has_time || !numbers.is_empty() {
                    // Only before the date may there be other words, such as a weekday.
                    return None;
                }
            }
            _ => text.0 = &text.0[1..],
        }
    }
    const NO_YEAR: (f64, usize) = (2001.0, 4);
    let is_year = |(value, length): (f64, usize)| length > 2 || !(1.0..32.0).contains(&value);
    let ((year, length), month, day) = match (month, &numbers[..]) {
        (Some(month), &[year]) if is_year(year) => (year, month, 1.0),
        (Some(month), &[(day, _)]) => (NO_YEAR, month, day),
        (Some(month), &[year, (day, _)]) if is_year(year) => (year, month, day),
        (Some(month), &[(day, _), year]) => (year, month, day),
        (None, &[year]) if is_year(year) => (year, 1.0, 1.0),
        (None, &[(month, _)]) => (NO_YEAR, month, 1.0),
        (None, &[year, (month, _)]) if is_year(year) => (year, month, 1.0),
        (None, &[(month, _), (day, _)]) => (NO_YEAR, month, day),
        (None, &[year, (month, _), (day, _)]) if is_year(year) => (year, month, day),
        (None, &[(month, _), (day, _), year]) => (year, month, day),
        _ => return None,
    };
    let century = match length {
        3.. => 0.0,
        _ if year < 50.0 => 2000.0,
        _ => 1900.0,
    };
    fields.0[..3].copy_from_slice(&[century + year, month - 1.0, day]);
    Some((fields, offset))
}
