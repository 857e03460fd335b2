# How loggers and people spell units. pint does every conversion; it reads the names on the left,
# and any other unit that is written as it expects.

# Units that pint lacks.
definitions:
  - fraction = 100 percent
  - okta = 12.5 percent
  - tenths = 10 percent
  - ppb = 0.001 ppm

# For each kind, the usual units and their other spellings, in lower case and without spaces, `^`
# or `_`. A degree sign is `deg`. pint would read C, F, mb and kt as coulomb, farad, millibarn and
# kilotonne. Weather Underground's tables put a degree sign before any unit.
spellings:
  - degC: c celsius degcelsius centigrade degcentigrade oc gradc celcius degcelcius deg.c cdeg gradcelsius
      gradosc grausc
    degF: f fahrenheit degfahrenheit farenheit deg.f fdeg
    K: kelvin degk degkelvin
  - hPa: mb mbar mbars millibar millibars hectopascal hectopascals hektopascal deghpa
    Pa: pascal pascals
    kPa: kilopascal kilopascals
    inHg: inchhg incheshg "hg inchesofmercury
    mmHg: ""
  - m/s: ms ms-1 m.s-1 mps m/sec m/seg meters/second metres/second meterspersecond metrespersecond
      meterpersecond metrepersecond
    km/h: degkm/h kph kmh kmph kmh-1 km/hr km/u
    mph: degmph mi/h mp/h miles/hour milesperhour
    knot: knots kt kts kn knoten noeuds nudos
  - mm: degmm kg/m2 kgm-2 l/m2 millimeter millimeters millimetre millimetres
    cm: centimeter centimeters centimetre centimetres
    m: meter meters metre metres
    inch: in inches degin
    km: kilometer kilometers kilometre kilometres
    mile: miles mi statutemiles
    nautical_mile: nmi
    ft: feet foot
  - percent: "% deg% %rh rh% %rf %hr pct perc percentage procent prozent percentrelativehumidity"
    fraction: 1 0-1 (0-1) m3/m3 m3m-3 cm3/cm3
    okta: oktas octa octas eighths achtel 1/8 0.125
    tenths: ""
  - degree: deg degrees degt degtrue degreestrue degreetrue grad graden graus grados degres gr deg(gr) ø
      degcompass
    radian: rad
  - W/m^2: w/m-2 wm-2 wm2 w.m-2 watt/m2 watts/m2 wattpersquaremeter wattspersquaremeter wsqm
    kW/m^2: kwm-2
    J/cm^2: jcm-2
    J/m^2: jm-2
    kJ/m^2: kjm-2
    MJ/m^2: mjm-2
    Wh/m^2: ""
    kWh/m^2: kw-hr/m2
  - umol/m^2/s: umolm-2s-1 umol/s/m2 umol/(m2s) umol/m2s umols-1m-2
  - ug/m^3: micrograms/cubicmeter(25deg) micrograms/cubicmeter(25c) ugm-3 ugm3 ug/m3lc microgramspercubicmeter micrograms/cubicmeter(lc)
  - ppb: ppbv partsperbillion
    ppm: ppmv partspermillion umol/mol
  - V: volt volts vdc
    mV: millivolt millivolts
  - s: sec second seconds
    min: minute minutes
    h: hr hrs hour hours
