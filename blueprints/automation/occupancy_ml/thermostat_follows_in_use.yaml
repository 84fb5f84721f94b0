blueprint:
  name: Thermostat follows In use
  description: >-
    Sets a thermostat to a comfort temperature while an Occupancy ML zone is in use, and to a
    setback temperature while it is not. If the zone is unknown or unavailable it picks comfort.
    A thermostat that is off stays off.
  domain: automation
  homeassistant:
    min_version: 2026.10.0
  input:
    in_use:
      name: In use
      description: The zone's In use sensor.
      selector:
        entity:
          filter:
            integration: occupancy_ml
            domain: binary_sensor
            device_class: occupancy
    thermostat:
      name: Thermostat
      description: One with a single setpoint.
      selector:
        entity:
          filter:
            domain: climate
            supported_features: [climate.ClimateEntityFeature.TARGET_TEMPERATURE]
    comfort:
      name: Comfort temperature
      description: In the unit that Home Assistant shows.
      selector: &temperature
        number:
          min: 5
          max: 95
          step: 0.5
          mode: box
    setback:
      name: Setback temperature
      description: Below comfort for heating, above it for cooling.
      selector: *temperature

mode: restart

variables:
  in_use: !input in_use
  comfort: !input comfort
  setback: !input setback

triggers:
  - trigger: state
    entity_id: !input in_use
    to:
  # It may have missed a change while it was off or out of reach.
  - trigger: state
    entity_id: !input thermostat
    from: ["off", unavailable, unknown]
  - trigger: homeassistant
    event: start

conditions:
  # Many thermostats turn on when they are given a temperature.
  - not:
      - condition: state
        entity_id: !input thermostat
        state: ["off", unavailable, unknown]

actions:
  - action: climate.set_temperature
    target:
      entity_id: !input thermostat
    data:
      temperature: "{{ setback if is_state(in_use, 'off') else comfort }}"
