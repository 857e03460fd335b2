# Loggers' and consoles' own files. __init__.py explains each key, and docs/formats.md gives each format's source.

table:
  needs_columns: true

toa5:
  needs_columns: true
  signature: '\ATOA5\b'
  preamble: {logger: '\A\W*TOA5"?[,;\t]"?([^",;\t\n]+)'}
  time: [TIMESTAMP]
  missing: [NAN, INF, -INF, -7999, 7999, -6999, 6999]
  quirk: toa5

weatherlink:
  reduced: true
  needs_columns: true
  signature: 'Temp\W+Hi\W+Low\b'
  time: [Date, Time]
  stamp: end
  fields:
    - {from: Temp Out, variable: air_temperature}
    - {from: Out Hum, variable: relative_humidity, unit: percent}
    - {from: Dew Pt., variable: dew_point}
    - {from: Wind Speed, variable: wind_speed}
    - {from: Wind Dir, variable: wind_direction, unit: degree}
    - {from: Hi Speed, variable: wind_gust}
    - {from: Bar, variable: air_pressure}
    - {from: Rain, variable: precipitation}
    - {from: Solar Rad., variable: shortwave_down, unit: W/m^2}
    - {from: UV Index, variable: uv_index}

hobo:
  signature: 'Plot Title:|LGR S/N|^#\W+Date.Time|^Line#,Date\b'
  preamble: {logger: 'LGR S/N: *(\d+)'}
  short_rows: true
  quirk: hobo
  missing: [-888.88]
  variants:
    - {time: ["Date?Time*"]}
    - {time: [Date, Time*]}
    - {time: [Datum, Zeit*]}
    - {time: [Date, Heure*]}
    - {time: [Dat*]}
    - {time: [Fecha, Tiempo*]}
    - {time: [Fecha*]}
  fields:
    - {from: "Temp*", variable: air_temperature}
    - {from: "Ch*- Temp*", variable: air_temperature}
    - {from: "RH*", variable: relative_humidity}
    - {from: "HR*", variable: relative_humidity}
    - {from: "RF*", variable: relative_humidity}
    - {from: "Ch*- RH*", variable: relative_humidity}
    - {from: "Dew*", variable: dew_point}
    - {from: "Ch*- Dew*", variable: dew_point}
    - {from: "Pressure*", variable: air_pressure}
    - {from: "Wind Speed*", variable: wind_speed, stamp: end}
    - {from: "Gust Speed*", variable: wind_gust, stamp: end}
    - {from: "Wind Direction*", variable: wind_direction, unit: degree, stamp: end}
    - {from: "Solar Radiation*", variable: shortwave_down, stamp: end}
    - {from: "Rain*", variable: precipitation, stamp: end}
    - {from: "Water Content*", variable: soil_moisture}
    - {from: "Air Temp*", variable: air_temperature}
    - {from: "H0? Temp*", variable: air_temperature} # the oldest loggers name the sensor first
    - {from: "* RH,*", variable: relative_humidity}
    - {from: "Relative Hum*", variable: relative_humidity}
    - {from: "P*t* de ro*", variable: dew_point}
    - {from: "Pt*Ro*", variable: dew_point}
    - {from: "Taup*", variable: dew_point}
    - {from: "Pres*", variable: air_pressure}
    - {from: "Abs* Pres*", variable: air_pressure}
    - {from: "Baro*", variable: air_pressure}
    - {from: "Druck*", variable: air_pressure}
    - {from: "Abs* Druck*", variable: air_pressure}
    - {from: "V* d* v*ent*", variable: wind_speed, stamp: end}
    - {from: "Windgeschw*", variable: wind_speed, stamp: end}
    - {from: "V* d* ra[fj]a*", variable: wind_gust, stamp: end}
    - {from: "V* d* ráfa*", variable: wind_gust, stamp: end}
    - {from: "Böen*", variable: wind_gust, stamp: end}
    - {from: "Dire* d* v*ent*", variable: wind_direction, unit: degree, stamp: end}
    - {from: "Windricht*", variable: wind_direction, unit: degree, stamp: end}
    - {from: "Ra* sola*", variable: shortwave_down, stamp: end}
    - {from: "Sonnen*strahlung*", variable: shortwave_down, stamp: end}
    - {from: "Lluvia*", variable: precipitation, stamp: end}
    - {from: "Pluie*", variable: precipitation, stamp: end}
    - {from: "Chuva*", variable: precipitation, stamp: end}
    - {from: "Regen*", variable: precipitation, stamp: end}

cloudwatcher:
  signature: 'Cloud Condition'
  time: [Date, Time]
  fields:
    # The maker's software has already taken the ambient term off this one.
    - {from: Cloud Value, variable: sky_minus_ambient, unit: K}
    - {from: Raw IR Temperature, variable: sky_temperature, unit: degC}
    - {from: Ambient Temperature, variable: air_temperature, unit: degC}
    - {from: Cloud Sensor Temperature, variable: sensor_temperature, unit: degC}
    - {from: Relative Humidity, variable: relative_humidity, unit: percent}

tess:
  signature: 'Device type: TESS|Enclosure Temperature,Sky Temperature'
  header: [UTC Date & Time, Local Date & Time, Enclosure Temperature, Sky Temperature,
           Frequency, MSAS]
  time: [UTC Date & Time]
  timezone: UTC
  preamble:
    site: 'Instrument ID: *([\w-]+)'
    latitude: 'Position[^:]*: *(-?[\d.]+),'
    longitude: 'Position[^:]*: *-?[\d.]+, *(-?[\d.]+)'
  fields:
    - {from: Sky Temperature, variable: sky_temperature, unit: degC}
    - {from: Enclosure Temperature, variable: sensor_temperature, unit: degC}
    - {from: Sky Temperature, minus: Enclosure Temperature, variable: sky_minus_ambient, unit: K}

mcdonald:
  signature: 'base-TEMP_AVG|cloud-Sky-ambient'
  timezone: UTC
  missing: ["+-.----E+--"]
  variants:
    - {time: ["#2", "#3"]}
    - {time: ["#1"]}
  fields:
    - {from: base-TEMP_AVG, variable: air_temperature, unit: degF}
    - {from: base-R.H._AVG, variable: relative_humidity, unit: percent}
    - {from: base-PRESS_AVG, variable: air_pressure, unit: inHg}
    - {from: "base-DEW*", variable: dew_point, unit: degF}
    - {from: base-DUST1_CRNT, variable: dust_small}
    - {from: base-DUST2_CRNT, variable: dust_large}
    - {from: cloud-Sky-ambient, variable: sky_minus_ambient, unit: degF}
    - {from: cloud-Daylight, variable: daylight}

toaci1:
  needs_columns: true
  signature: '\ATOACI1\b'
  time: [TMSTAMP]
  stamp: end
  missing: [NAN, INF, -INF, -7999, 7999, -6999, 6999]

weatherlink_web:
  reduced: true
  needs_columns: true
  signature: '^(Date & Time|Fecha y hora|Date et heure|Datum (&|und) Uhrzeit|Data e hora),.* - (°|%|mb|hPa|in|mm|ug|W/m|mph|km|m/s|knots)'
  variants:
    - {time: [Date & Time]}
    - {time: [Fecha y hora]}
    - {time: [Date et heure]}
    - {time: [Datum * Uhrzeit]}
    - {time: [Data e hora]}
  stamp: end

adafruit:
  needs_columns: true
  signature: '^millis, *stamp, *datetime\b'
  time: [datetime] # `stamp` looks like Unix time, but counts the seconds of the same local clock

kestrel:
  needs_columns: true
  signature: 'FORMATTED DATE.TIME|Device Model\W+(Kestrel|\d{4})'
  short_rows: true
  preamble: {logger: 'Serial Number\W+(\d+)'}

zentra:
  needs_columns: true
  signature: '^# Records: *\d'
  time: [Timestamp*]
  stamp: end
  date_order: mdy
  preamble: {logger: '\A\W*([\w-]+)'}
  fields:
    - {from: RH Relative Humidity, variable: relative_humidity, unit: fraction}

tomst:
  signature: '\A\d+,\d+[-./]\d+[-./]\d+( [\d:]+)?,-?\d\d?(,-?[\d.]+){3,6},-?\d+,2?\d\d?,\d+(,0[.,]0)?,?$'
  time: ["#2"]
  timezone: UTC
  date_order: dmy
  site_pattern: '^data_(\d+)'
  missing: [-200]
  variants:
    - when: '\A.*,-200\b' # a thermologger has one sensor
      fields:
        - {from: "#4", variable: air_temperature, unit: degC}
    - fields:
        - {from: "#6", variable: air_temperature, unit: degC}
        - {from: "#4", variable: soil_temperature, unit: degC}

tempest:
  signature: '\bdevice_id\b.*\bbucket_step_minutes\b'
  time: [timestamp]
  site_column: device_id
  fields:
    - {from: temperature, variable: air_temperature, unit: degC}
    - {from: air_temperature, variable: air_temperature, unit: degC}
    - {from: humidity, variable: relative_humidity, unit: percent}
    - {from: relative_humidity, variable: relative_humidity, unit: percent}
    - {from: pressure, variable: air_pressure, unit: hPa}
    - {from: station_pressure, variable: air_pressure, unit: hPa}
    - {from: wind_avg, variable: wind_speed, unit: m/s, stamp: end}
    - {from: wind_gust, variable: wind_gust, unit: m/s, stamp: end}
    - {from: wind_dir, variable: wind_direction, unit: degree, stamp: end}
    - {from: precip, variable: precipitation, unit: mm, stamp: end}
    - {from: solar_radiation, variable: shortwave_down, unit: W/m^2}
    - {from: uv, variable: uv_index}
    - {from: battery, variable: battery_voltage, unit: V}

ambient_api:
  needs_columns: true
  signature: '\A(?=.*\btempf\b)(?=.*\bsolarradiation\b)'
  fields:
    - {from: solarradiation, variable: shortwave_down, unit: W/m^2}

meteostat:
  reduced: true
  signature: '\Ayear,month,day,(hour,)?temp,temp_source\b'
  timezone: UTC
  every_field: {flag: "{}_source", reject: mosmix|forecast}
  variants:
    - {time: [year, month, day, hour]}
    - {time: [year, month, day], interval: 1D}
  fields:
    - {from: temp, variable: air_temperature, unit: degC}
    - {from: tmin, variable: air_temperature_min, unit: degC}
    - {from: tmax, variable: air_temperature_max, unit: degC}
    - {from: rhum, variable: relative_humidity, unit: percent}
    - {from: pres, variable: air_pressure, unit: hPa}
    - {from: wspd, variable: wind_speed, unit: km/h}
    - {from: wpgt, variable: wind_gust, unit: km/h}
    - {from: wdir, variable: wind_direction, unit: degree}
    - {from: prcp, variable: precipitation, unit: mm, stamp: end}

weewx:
  signature: '\A(?=.*\bdateTime\b).*\busUnits\b'
  time: [dateTime]
  stamp: end
  variants:
    - when: '^usUnits=17\b'
      fields:
        - {from: outTemp, variable: air_temperature, unit: degC}
        - {from: dewpoint, variable: dew_point, unit: degC}
        - {from: outHumidity, variable: relative_humidity, unit: percent}
        - {from: pressure, variable: air_pressure, unit: hPa}
        - {from: barometer, variable: air_pressure, unit: hPa}
        - {from: barometer, variable: sea_level_pressure, unit: hPa}
        - {from: windSpeed, variable: wind_speed, unit: m/s}
        - {from: windGust, variable: wind_gust, unit: m/s}
        - {from: windDir, variable: wind_direction, unit: degree}
        - {from: rain, variable: precipitation, unit: mm}
        - {from: radiation, variable: shortwave_down, unit: W/m^2}
        - {from: UV, variable: uv_index}
        - {from: soilTemp1, variable: soil_temperature, unit: degC}
        - {from: pm2_5, variable: pm25_sensor, unit: ug/m^3}
    - when: '^usUnits=16\b'
      fields:
        - {from: outTemp, variable: air_temperature, unit: degC}
        - {from: dewpoint, variable: dew_point, unit: degC}
        - {from: outHumidity, variable: relative_humidity, unit: percent}
        - {from: pressure, variable: air_pressure, unit: hPa}
        - {from: barometer, variable: air_pressure, unit: hPa}
        - {from: barometer, variable: sea_level_pressure, unit: hPa}
        - {from: windSpeed, variable: wind_speed, unit: km/h}
        - {from: windGust, variable: wind_gust, unit: km/h}
        - {from: windDir, variable: wind_direction, unit: degree}
        - {from: rain, variable: precipitation, unit: cm}
        - {from: radiation, variable: shortwave_down, unit: W/m^2}
        - {from: UV, variable: uv_index}
        - {from: soilTemp1, variable: soil_temperature, unit: degC}
        - {from: pm2_5, variable: pm25_sensor, unit: ug/m^3}
    - when: '^usUnits=1\b'
      fields:
        - {from: outTemp, variable: air_temperature, unit: degF}
        - {from: dewpoint, variable: dew_point, unit: degF}
        - {from: outHumidity, variable: relative_humidity, unit: percent}
        - {from: pressure, variable: air_pressure, unit: inHg}
        - {from: barometer, variable: air_pressure, unit: inHg}
        - {from: barometer, variable: sea_level_pressure, unit: inHg}
        - {from: windSpeed, variable: wind_speed, unit: mph}
        - {from: windGust, variable: wind_gust, unit: mph}
        - {from: windDir, variable: wind_direction, unit: degree}
        - {from: rain, variable: precipitation, unit: inch}
        - {from: radiation, variable: shortwave_down, unit: W/m^2}
        - {from: UV, variable: uv_index}
        - {from: soilTemp1, variable: soil_temperature, unit: degF}
        - {from: pm2_5, variable: pm25_sensor, unit: ug/m^3}
