from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("transfers", "0006_split_uploads")]

    operations = [migrations.RemoveField(model_name="upload", name="data")]
