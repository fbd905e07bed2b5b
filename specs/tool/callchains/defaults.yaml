defaults: { snapshot: none }
