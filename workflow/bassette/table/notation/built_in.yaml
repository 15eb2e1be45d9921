# The notations that need no declaring. DeclaredNotation, in table/settings.py, explains the keys.
# Where marks fit several, as `5s. 3d.` does, the earliest is taken.
decimal:
  title: ordinary numbers
  aliases: [plain]
lsd:
  title: pounds, shillings and pence
  aliases: [£sd, money, sterling, pounds, lsdq]
  radices: [20, 12, 4]
  names: [pounds, shillings, pence, farthings]
  marks: [[l., £, li, lib, pound], [s., sh, shil, shill, shilling], [d., den, penny], [q., qr, qrs, f, far, farth]]
  steps: [[5, 10], [2, 5, 10], [2, 3, 4, 6], [2]]
livres:
  title: livres, sous and deniers
  aliases: [livres-sous-deniers]
  radices: [20, 12]
  names: [livres, sous, deniers]
  marks: [[liv., livre, l, lt, ₶, "#"], [s., sol, sols, sou], [d., den, denier]]
  steps: [[5, 10], [2, 5, 10], [2, 3, 4, 6]]
degrees:
  title: degrees, minutes and seconds
  aliases: [dms, angle]
  radices: [60, 60, 60, 60]
  names: [degrees, minutes, seconds, thirds, fourths]
  marks:
    - &degrees [°, º, ˚, d, deg, degr, degree, g, gr, grad]
    - &minutes [′, ʹ, "'", m, min, minute]
    - &seconds [″, ʺ, '"', "''", ′′, ”, s, sec, second]
    - &thirds [‴, "'''", ′′′, ʺʹ, t, th, third]
    - &fourths [⁗, "''''", ʺʺ, iv, fo, fourth]
  carried: true
signs:
  title: signs, degrees, minutes and seconds
  aliases: [zodiac, sdms]
  radices: [30, 60, 60, 60, 60]
  names: [signs, degrees, minutes, seconds, thirds, fourths]
  marks: [[s, ˢ, sig, sign], *degrees, *minutes, *seconds, *thirds, *fourths]
  unit: degrees
  carried: true
hms:
  title: hours, minutes and seconds
  aliases: [hours, time]
  radices: [60, 60, 60]
  names: [hours, minutes, seconds, thirds]
  marks:
    - &hours [h, ʰ, ho, hr, hrs, hor, hour]
    - &time_minutes [m, ᵐ, min, minute, ′, ʹ, "'"]
    - &time_seconds [s, ˢ, sec, second, ″, ʺ, '"', "''", ′′, ”]
    - *thirds
  carried: true
days:
  title: days, hours and minutes
  aliases: [dhms, days-hours]
  radices: [24, 60, 60, 60, 60]
  names: [days, hours, minutes, seconds, thirds, fourths]
  marks: [[d, ᵈ, da, day], *hours, *time_minutes, *time_seconds, *thirds, *fourths]
  carried: true
sexagesimal:
  title: units and their sixtieths
  aliases: [parts]
  radices: [60, 60, 60, 60, 60, 60, 60, 60]
  names: [parts, minutes, seconds, thirds, fourths]
  marks: [[p, ᵖ, part, partes], *minutes, *seconds, *thirds, *fourths]
  carried: true
base60:
  title: whole numbers in base 60
  aliases: [whole60, whole-sexagesimal]
  radices: [60, 60, 60, 60, 60, 60, 60, 60, 60, 60, 60]
  unit: last
odds:
  title: odds
  between: [to, against, à, contre, ":", " in "]
one-over:
  title: fractions whose denominator is rounded
  between: [/]
percent:
  title: hundredths, or per cent
  times: 100
feet:
  title: feet and inches
  radices: [12, 12]
  names: [feet, inches, lines]
  marks:
    - &feet [ft., f, fe, foot, ′, "'"]
    - &inches [in., i, ins, inc, inch, ″, '"', "''"]
    - [lin., l, li, line]
  unit: largest
yards:
  title: yards, feet and inches
  radices: [3, 12]
  names: [yards, feet, inches]
  marks: [[yds., yd, yard], *feet, *inches]
  unit: largest
fathoms:
  title: fathoms, feet and inches
  radices: [6, 12]
  names: [fathoms, feet, inches]
  marks: [[fath., fms, fathom], *feet, *inches]
  unit: largest
miles:
  title: miles, furlongs and poles
  radices: [8, 40]
  names: [miles, furlongs, poles]
  marks: [[m., mi, mls, mile], [f., fur, furl, furlong], [p., po, pole, perch, perches]]
  unit: largest
toises:
  title: toises, feet, inches and lines
  radices: [6, 12, 12]
  names: [toises, pieds, pouces, lignes]
  marks: [[toise], [pi., pied, feet, ft], [po., pouce, inches, in], [li., lig, ligne, lines, lin]]
  unit: largest
avoirdupois:
  title: avoirdupois weight
  aliases: [weight]
  radices: [20, 4, 28, 16, 16]
  names: [tons, hundredweights, quarters, pounds, ounces, drams]
  marks:
    - [ton, t, tun, tuns]
    - [cwt., cwts, c]
    - [qr., qrs, q]
    - &pounds [lb., lbs, lib, libs, ℔, pound]
    - &ounces [oz., ozs, ℥, ounce]
    - &drams [dr., drs, ʒ, dram, drachm, drachms]
  unit: largest
troy:
  title: troy weight
  radices: [12, 20, 24]
  names: [pounds, ounces, pennyweights, grains]
  marks: [*pounds, *ounces, [dwt., dwts, dw, pwt, pennyweight], &grains [gr., grs, grain]]
  unit: largest
apothecaries:
  title: apothecaries' weight
  radices: [12, 8, 3, 20]
  names: [pounds, ounces, drams, scruples, grains]
  marks: [*pounds, *ounces, *drams, [scr., sc, ℈, scruple], *grains]
  unit: largest
drams:
  title: ounces, drams and grains
  radices: [8, 60]
  names: [ounces, drams, grains]
  marks: [*ounces, *drams, *grains]
  unit: largest
gallons:
  title: gallons, quarts and pints
  radices: [4, 2]
  names: [gallons, quarts, pints]
  marks: [[gal., gall, gals, galls, gallon], [qt., qts, quart], [pt., pts, pint]]
  unit: largest
bushels:
  title: quarters, bushels and pecks
  radices: [8, 4]
  names: [quarters, bushels, pecks]
  marks: [[qrs., qr, quarter], [bu., b, bush, bushel], [pk., p, pks, peck]]
  unit: largest
acres:
  title: acres, roods and perches
  radices: [4, 40]
  names: [acres, roods, perches]
  marks: [[a., ac, acre], [r., ro, rood], [p., per, perch, pole, poles]]
  unit: largest
years:
  title: years and months
  radices: [12]
  names: [years, months]
  marks: [[yrs., y, yr, year], [mo., m, mos, mths, month]]
  unit: largest
years-days:
  title: years of 365 days, and days
  radices: [365, 24, 60, 60]
  names: [years, days, hours, minutes, seconds]
  marks: [[yrs., y, yr, year], [d., da, day], *hours, *time_minutes, *time_seconds]
  unit: largest
hogsheads:
  title: tuns, hogsheads and gallons of wine
  radices: [4, 63]
  names: [tuns, hogsheads, gallons]
  marks: [[tun], [hhds., hhd, hogshead], [gal., gall, gals, galls, gallon]]
  unit: largest
fives:
  title: digits in groups
  aliases: [grouped]
  grouped: true
bar:
  title: logarithms with a bar over a negative characteristic
  grouped: true
  bar: true
no-bar:
  title: logarithms with the bar left off a negative characteristic
  grouped: true
  bar: true
  bar_omitted: true
ring-point:
  title: decimals with a ring for the point
  ring_point: true
unsigned:
  title: numbers without their signs
  unsigned: true
sign-carried:
  title: numbers whose sign is printed only when it changes
  sign_carried: true
log10added:
  title: logarithms with 10 added
  aliases: [log+10, ten-added]
  grouped: true
  added: 10
mantissa:
  title: mantissas of logarithms
  grouped: true
  point_after: 0
  modulo: 1
no-point:
  title: decimals with the point left out
  grouped: true
  point_after: 0
abridged:
  title: numbers whose repeated leading digits are left out
  grouped: true
  abridged: true
