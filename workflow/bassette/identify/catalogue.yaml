# The functions that tables most often hold, the commonest first. docs/identifying.md has the keys.
format_version: 1
functions:
  - {name: the row's number, formula: row}
  - {name: squares, formula: row^2}
  - {name: square roots, formula: sqrt(row)}
  - {name: common logarithms, formula: log10(row)}
  - {name: reciprocals, formula: 1/row}
  - {name: sines, formula: sin(angle)}
  - {name: cosines, formula: cos(angle)}
  - {name: tangents, formula: tan(angle)}
  - {name: cubes, formula: row^3}
  - {name: cube roots, formula: cbrt(row)}
  - {name: natural logarithms, formula: ln(row)}

  - name: compound interest at {rate} per cent
    formula: (1 + rate/100)^row
    constants: {rate: [0.1, 15]}
  - name: discount at {rate} per cent
    formula: (1 + rate/100)^-row
    constants: {rate: [0.1, 15]}
  - name: the present value of an annuity at {rate} per cent
    formula: (1 - (1 + rate/100)^-row)/(rate/100)
    constants: {rate: [0.1, 25]}
  - name: the amount of an annuity at {rate} per cent
    formula: ((1 + rate/100)^row - 1)/(rate/100)
    constants: {rate: [0.1, 25]}
  - {name: "powers of {base}", formula: base^row, constants: {base: [0.01, 100]}}
  - {name: "the power {n}", formula: row^n, constants: {n: [-6, 12]}}
  - {name: antilogarithms, formula: 10^row}

  - {name: logarithmic sines, formula: log10(sin(angle))}
  - {name: logarithmic tangents, formula: log10(tan(angle))}
  - {name: logarithmic cosines, formula: log10(cos(angle))}
  - {name: cotangents, formula: 1/tan(angle)}
  - {name: secants, formula: sec(angle)}
  - {name: cosecants, formula: csc(angle)}
  - {name: versed sines, formula: 1 - cos(angle)}
  - {name: chords, formula: 2*sin(radians(row/2)), scaled: false}
  - {name: chords to the radius 60, formula: 120*sin(radians(row/2)), scaled: false}
  - {name: the mantissas of logarithms, formula: log10(row) % 1}
  - {name: arcs in radians, formula: radians(row), scaled: false}
  - {name: the areas of circles, formula: pi*row^2/4, scaled: false}
  - {name: the volumes of spheres, formula: pi*row^3/6, scaled: false}
  - {name: inverse squares, formula: 1/row^2}
  - {name: inverse square roots, formula: 1/sqrt(row)}
  - {name: the number of doublings, formula: log2(row)}
  - {name: exponentials, formula: exp(row)}
  - {name: falling exponentials, formula: exp(-row)}
  - {name: triangular numbers, formula: row*(row + 1)/2}
  - {name: factorials, formula: factorial(row)}
  - {name: the logarithms of factorials, formula: log10(factorial(row))}
  - {name: the error function, formula: erf(row)}
  - {name: the normal curve's area, formula: erf(row/sqrt(2))}
  - {name: the normal curve, formula: exp(-row^2/2)/sqrt(2*pi)}
  - {name: the curve of errors, formula: exp(-row^2)}
  - {name: the chance of as many heads as tails, formula: "binomial(row, row/2)/2^row"}
  - {name: the middle terms of binomials, formula: "binomial(2*row, row)"}
  - {name: squared sines, formula: sin(angle)^2}
  - {name: squared cosines, formula: cos(angle)^2}
  - {name: cubed sines, formula: sin(radians(row))^3}
  - {name: cubed cosines, formula: cos(radians(row))^3}
  - {name: squared tangents, formula: tan(radians(row))^2}
  - {name: squared secants, formula: sec(radians(row))^2}
  - {name: fourth powers, formula: row^4}
  - {name: the square roots of cubes, formula: row^1.5}
  - {name: inverse sines, formula: degrees(asin(row))}
  - {name: inverse tangents, formula: degrees(atan(row))}
  - {name: hyperbolic sines, formula: sinh(row)}
  - {name: hyperbolic cosines, formula: cosh(row)}
  - {name: hyperbolic tangents, formula: tanh(row)}
  - name: the segments of a circle, by their height
    formula: acos(1 - 2*row)/4 - (0.5 - row)*sqrt(row - row^2)
  - {name: inscribed polygons, formula: row*sin(pi/row)}
  - {name: circumscribed polygons, formula: row*tan(pi/row)}
  - {name: the areas of inscribed polygons, formula: row*sin(2*pi/row)/2}
  - {name: the areas of polygons on a given side, formula: row/tan(pi/row)/4}
  - {name: the sums of squares, formula: row*(row + 1)*(2*row + 1)/6}
  - {name: the times in a parabola, formula: tan(radians(row/2)) + tan(radians(row/2))^3/3}
  - {name: meridional parts, formula: "10800/pi*ln(tan(radians(45 + row/2)))"}

  - {name: the degrees above freezing, formula: row - 32}
  - {name: the distance from the first row, formula: row - first}
  - {name: Fahrenheit's degrees in Celsius's, formula: (row - 32)/1.8, scaled: false}
  - {name: Celsius's degrees in Fahrenheit's, formula: 1.8*row + 32, scaled: false}
  - {name: Fahrenheit's degrees in Réaumur's, formula: (row - 32)/2.25, scaled: false}
  - {name: Réaumur's degrees in Fahrenheit's, formula: 2.25*row + 32, scaled: false}

  - {name: "the distance from {origin}", formula: row - origin, constants: {origin: [-5000, 5000]}}
  - {name: "doubling every {period}", formula: 2^((row - first)/period), constants: {period: [1.1, 5000]}}
  - {name: "halving every {period}", formula: 2^(-row/period), constants: {period: [0.1, 5000]}}
  - {name: "powers of {base}", formula: base^(row - first), constants: {base: [0.01, 100]}}
  - {name: "simple discount at {rate} per cent", formula: 1/(1 + rate/100*row), constants: {rate: [0.1, 25]}}
  - name: the annuity that 1 will buy at {rate} per cent
    formula: (rate/100)/(1 - (1 + rate/100)^-row)
    constants: {rate: [0.1, 25]}
  - name: a sinking fund at {rate} per cent
    formula: (rate/100)/((1 + rate/100)^row - 1)
    constants: {rate: [0.1, 25]}
  - name: an annuity's present value at several rates, with a sinking fund at {rate} per cent
    formula: 1/(col/100 + (rate/100)/((1 + rate/100)^row - 1))
    constants: {rate: [0.1, 15]}
    scaled: false
  - name: the years in which a dividend repays its capital, with a sinking fund at {rate} per cent
    formula: ln(1 + rate/(row - col))/ln(1 + rate/100)
    constants: {rate: [0.1, 15]}
    scaled: false
  - name: compound interest for days at {rate} per cent
    formula: (1 + rate/100)^(row/365)
    constants: {rate: [0.1, 15]}
  - {name: the years in which compound interest doubles a sum, formula: ln(2)/ln(1 + row/100)}
  - name: life annuities at {rate} per cent, on De Moivre's hypothesis
    formula: (1 - (1 + rate/100)*(1 - (1 + rate/100)^(row - 86))/(rate/100)/(86 - row))/(rate/100)
    constants: {rate: [0.1, 25]}
  - {name: "the binomial coefficients of {n}", formula: "binomial(n, row)", whole: {n: [2, 60]}}
  - {name: "combinations, {k} at a time", formula: "binomial(row, k)", whole: {k: [2, 12]}}
  - {name: reciprocals, formula: 1/(row + shift), constants: {shift: [-100000, 100000]}}
  - {name: common logarithms, formula: log10(row + shift), constants: {shift: [-100000, 100000]}}
  - {name: square roots, formula: sqrt(row + shift), constants: {shift: [-100000, 100000]}}
  - {name: squares, formula: (row + shift)^2, constants: {shift: [-10000, 10000]}}
  - name: the logarithms of a steady expansion
    formula: log10(1 + k*(row - first))
    constants: {k: [0.000001, 10]}
  - name: the logarithms of a steady expansion
    formula: log10(1 + k*row)
    constants: {k: [0.000001, 10]}
  - name: the logarithms of an expansion from the freezing point
    formula: log10(1 + k*(row - 32))
    constants: {k: [0.000001, 0.03]}
  - name: the logarithms of a ratio
    formula: log10((row + shift)/row)
    constants: {shift: [-1000, 1000]}
  - {name: "the power {n} of sines", formula: sin(radians(row))^n, constants: {n: [-4, 8]}}
  - {name: "the power {n} of cosines", formula: cos(radians(row))^n, constants: {n: [-4, 8]}}
  - {name: "the power {n}", formula: (row + shift)^n, constants: {shift: [-100, 1000], n: [-8, 8]}}
  - {name: the ordinates of a circle, formula: sqrt(radius^2 - row^2), constants: {radius: [0.1, 100000]}}
  - {name: hypotenuses, formula: sqrt(side^2 + row^2), constants: {side: [0.1, 100000]}}
  - {name: the normal curve, formula: exp(-(row/width)^2), constants: {width: [0.05, 1000]}}
  - {name: the error function, formula: erf(k*row), constants: {k: [0.001, 20]}}
  - {name: inverse sines, formula: degrees(asin(row/radius)), constants: {radius: [0.1, 100000]}}
  - {name: inverse tangents, formula: degrees(atan(row/side)), constants: {side: [0.01, 100000]}}
  - {name: sines, formula: sin(radians(row + phase)), constants: {phase: [-180, 180]}}
  - {name: a catenary, formula: cosh(row/k), constants: {k: [0.1, 10000]}}
  - {name: exponentials, formula: exp(k*row), constants: {k: [-3, 3]}}
  - name: refraction at the index {n}
    formula: degrees(asin(sin(radians(row))/n))
    constants: {n: [1.01, 3]}
  - name: declinations at the obliquity {obliquity}°
    formula: degrees(asin(sin(radians(row))*sin(radians(obliquity))))
    constants: {obliquity: [1, 60]}
  - name: right ascensions at the obliquity {obliquity}°
    formula: degrees(atan(tan(radians(row))*cos(radians(obliquity))))
    constants: {obliquity: [5, 85]}
  - name: angles whose tangents are in the ratio {k}
    formula: degrees(atan(k*tan(radians(row))))
    constants: {k: [0.02, 50]}
    scaled: false
  - name: the hour lines of a dial at the latitude {latitude}°
    formula: degrees(atan(tan(radians(15*row))*sin(radians(latitude))))
    constants: {latitude: [5, 85]}
    scaled: false
  - name: angles whose sines are in the ratio {k}
    formula: degrees(asin(k*sin(radians(row))))
    constants: {k: [1.01, 10]}
    scaled: false
  - name: ascensional differences at the declination {declination}°
    formula: degrees(asin(tan(radians(row))*tan(radians(declination))))
    constants: {declination: [1, 80]}
  - name: semidiurnal arcs at the latitude or declination {other}°
    formula: degrees(acos(-tan(radians(row))*tan(radians(other))))
    constants: {other: [1, 80]}
  - name: the equation of an eccentric circle
    formula: degrees(atan(k*sin(radians(row))/(60 + k*cos(radians(row)))))
    constants: {k: [-50, 50]}
  - {name: conjugate foci, formula: focus*row/(row - focus), constants: {focus: [0.1, 1000]}, scaled: false}
  - {name: "the column's number, times the distance from {origin}", formula: col*(row - origin), constants: {origin: [-5000, 5000]}}
  - {name: the natural logarithms of secants, formula: ln(sec(angle))}
  - {name: meridional parts, formula: ln(tan(pi/4 + angle/2))}
  - {name: logarithmic sines of points of the compass, formula: log10(sin(radians(11.25*row)))}
  - {name: logarithmic cosines of points of the compass, formula: log10(cos(radians(11.25*row)))}
  - {name: logarithmic tangents of points of the compass, formula: log10(tan(radians(11.25*row)))}
  # Fresnel's laws, for light polarised at 45° to the plane of incidence.
  - name: the plane of reflected light at the index {n}
    formula: degrees(atan(abs(cos(radians(row) + asin(sin(radians(row))/n)))/cos(radians(row) - asin(sin(radians(row))/n))))
    constants: {n: [1.1, 3]}
    scaled: false
  - name: the plane of refracted light at the index {n}
    formula: degrees(atan(sec(radians(row) - asin(sin(radians(row))/n))))
    constants: {n: [1.1, 3]}
    scaled: false
  - name: the plane of light refracted by a plate at the index {n}
    formula: degrees(atan(sec(radians(row) - asin(sin(radians(row))/n))^2))
    constants: {n: [1.1, 3]}
    scaled: false
  # A negative logarithm is printed with 10 added, and a positive one as it is.
  - {name: common logarithms, formula: log10(row) % 10, scaled: false}
  - {name: the logarithms of reciprocals, formula: (-log10(row)) % 10, scaled: false}
  - {name: logarithmic tangents, formula: log10(tan(radians(row))) % 10, scaled: false}
  - {name: logarithmic cotangents, formula: (-log10(tan(radians(row)))) % 10, scaled: false}
